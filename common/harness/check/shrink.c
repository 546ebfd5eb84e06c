/* Shrinking a failed trial to the least that still fails. */
#include "harness/check/check.h"

#include "support/record.h"

/* Each attempt that fails costs a new process and a build, or a whole time-out. */
static const double BUDGET_SECONDS = 30;

typedef struct {
    const pb_Checker *checker;
    pb_Trial *trial;
    json_t *record;
    double deadline;
} Shrinker;

static bool is_same_outcome(const json_t *one, const json_t *other) {
    return json_equal(pb_Field(one, "status"), pb_Field(other, "status")) &&
           json_equal(pb_Field(one, "exit_status"), pb_Field(other, "exit_status"));
}

static bool keep_if_failing(Shrinker *shrinker, const pb_Trial *candidate) {
    if (pb_Now() > shrinker->deadline || !pb_CanRunTrial(shrinker->checker, candidate))
        return false;
    json_t *record = pb_RunTrial(shrinker->checker, candidate);
    bool fails = is_same_outcome(record, shrinker->record);
    json_decref(fails ? shrinker->record : record);
    if (fails) {
        *shrinker->trial = *candidate;
        shrinker->record = record;
    }
    return fails;
}

/* Tries 1, 2, 4 and so on, as a pass is cheap, and then bisects. */
static void shrink_side(Shrinker *shrinker, bool across) {
    pb_Trial candidate = *shrinker->trial;
    int *side = across ? &candidate.width : &candidate.height;
    for (int passes = 0, fails = *side; passes + 1 < fails;) {
        *side = PB_CLAMP(2 * passes, 1, (passes + fails) / 2);
        if (keep_if_failing(shrinker, &candidate))
            fails = *side;
        else
            passes = *side;
    }
}

static void drop_choices(Shrinker *shrinker, bool settings) {
    pb_Trial candidate = *shrinker->trial;
    pb_Choices *choices = settings ? &candidate.settings : &candidate.options;
    int count = choices->count;
    choices->count = 0;
    if (!count || keep_if_failing(shrinker, &candidate))
        return;
    for (int index = count - 1; index >= 0; index--) {
        candidate = *shrinker->trial;
        choices->count--;
        memmove(&choices->items[index], &choices->items[index + 1],
                (choices->count - index) * sizeof *choices->items);
        keep_if_failing(shrinker, &candidate);
    }
}

static void simplify_content(Shrinker *shrinker) {
    pb_Trial candidate = *shrinker->trial;
    candidate.band_rows = 0;
    if (shrinker->trial->band_rows)
        keep_if_failing(shrinker, &candidate);
    candidate = *shrinker->trial;
    candidate.pattern = PB_NOISE;
    if (shrinker->trial->pattern != PB_NOISE)
        keep_if_failing(shrinker, &candidate);
}

json_t *pb_ShrinkTrial(const pb_Checker *checker, pb_Trial *trial, json_t *record) {
    Shrinker shrinker = {checker, trial, record, pb_Now() + BUDGET_SECONDS};
    shrink_side(&shrinker, false);
    shrink_side(&shrinker, true);
    simplify_content(&shrinker);
    drop_choices(&shrinker, true);
    drop_choices(&shrinker, false);
    return shrinker.record;
}
