#include "compare/compare.h"
#include "lib/results.h"
#include "lib/table.h"
#include "support/record.h"

typedef enum { FASTER, SAME, UNCLEAR, ADDED, SLOWER, FAILS, SKIPPED, MISSING, VERDICTS } Verdict;
enum { FIRST_REGRESSION = SLOWER };
static const char *const verdict_names[VERDICTS] = {"faster", "same",  "unclear", "new",
                                                    "slower", "fails", "skipped", "missing"};

typedef struct {
    double threshold; /* A fraction. */
    bool by_device;
    json_t *table, *usual_options;
    size_t counts[VERDICTS], from_intervals;
} Comparison;

/* A clock too coarse for its kernel gives a time of 0, which has no ratio. */
static json_t *passing_runs(const json_t *runs, bool timed) {
    json_t *passing = json_array(), *run;
    size_t index;
    json_array_foreach(runs, index, run) {
        if (pb_HasStatus(run, "pass") && (!timed || pb_NumberField(run, "kernel_ms.median") > 0))
            json_array_append(passing, run);
    }
    return passing;
}

static const json_t *find_failure(const json_t *runs) {
    size_t index;
    json_t *run;
    json_array_foreach(runs, index, run) {
        if (!pb_HasStatus(run, "pass") && !pb_HasStatus(run, "skipped"))
            return run;
    }
    return nullptr;
}

static json_t *add_verdict(Comparison *comparison, const json_t *record, Verdict verdict) {
    json_t *row = add_row(comparison->table);
    add_cell(row, "%s", pb_TextField(record, "benchmark"));
    add_cell(row, "%s", pb_TextField(record, "version"));
    add_cell(row, "%s", pb_TextField(record, "dataset"));
    add_cell(row, "%s", describe_case(record, comparison->usual_options).text);
    add_cell(row, "%s", comparison->by_device ? "" : describe_place(record).text);
    comparison->counts[verdict]++;
    return ADD_WORDS(row, verdict_names[verdict]);
}

static void judge_times(Comparison *comparison, const json_t *record, const json_t *old_runs,
                        const json_t *new_runs) {
    json_auto_t *old = passing_runs(old_runs, true), *new = passing_runs(new_runs, true);
    if (json_array_size(old) == 0 || json_array_size(new) == 0) {
        ADD_WORDS(add_verdict(comparison, record, UNCLEAR), "", "", "", "", "it has no time");
        return;
    }
    Change change = estimate_change(old, new, comparison->threshold);
    double most = 1 + comparison->threshold, least = 1 / most;
    Verdict verdict = change.low > most                            ? SLOWER
                      : change.high < least                        ? FASTER
                      : change.low >= least && change.high <= most ? SAME
                                                                   : UNCLEAR;
    json_t *row = add_verdict(comparison, record, verdict);
    add_number(row, "%.4g", change.old_ms);
    add_number(row, "%.4g", change.new_ms);
    add_number(row, "%+.1f%%", 100 * (change.new_ms / change.old_ms - 1));
    add_cell(row, "%+.1f%% to %+.1f%%", 100 * (change.low - 1), 100 * (change.high - 1));
    comparison->from_intervals += change.from_intervals;
}

/* Either list of runs may be null. A case that passes on neither side is left out. */
static void judge(Comparison *comparison, const json_t *old_runs, const json_t *new_runs) {
    json_auto_t *old = passing_runs(old_runs, false), *new = passing_runs(new_runs, false);
    const json_t *passed = json_array_get(old, 0), *passes = json_array_get(new, 0);
    const json_t *failure = find_failure(new_runs);
    if (!passed) {
        if (passes)
            add_verdict(comparison, passes, ADDED);
    } else if (passes && (!failure || find_failure(old_runs))) {
        judge_times(comparison, passes, old, new);
    } else {
        const json_t *cause = failure ? failure : json_array_get(new_runs, 0);
        json_t *row = add_verdict(comparison, passed, failure ? FAILS : cause ? SKIPPED : MISSING);
        add_cell(ADD_WORDS(row, "", "", "", ""), "%s", pb_TextField(cause, "reason"));
    }
}

/* Variants count only where a file has several of one case. So other settings, build options or
 * kernels can be compared with the usual ones. */
static void judge_case(Comparison *comparison, json_t *old, json_t *new) {
    if (json_object_size(old) == 1 && json_object_size(new) == 1) {
        judge(comparison, json_object_iter_value(json_object_iter(old)),
              json_object_iter_value(json_object_iter(new)));
        return;
    }
    const char *variant;
    json_t *runs;
    json_object_foreach(old, variant, runs) {
        judge(comparison, runs, json_object_get(new, variant));
    }
    json_object_foreach(new, variant, runs) {
        if (!json_object_get(old, variant))
            judge(comparison, nullptr, runs);
    }
}

static bool conclude(const Comparison *comparison, pb_Error *error) {
    const size_t *counts = comparison->counts;
    size_t total = json_array_size(comparison->table) - 1, regressions = 0;
    if (total == 0)
        return pb_Fail(error, PB_BAD_INPUT,
                       "there is no `pass` record to compare; `unchecked` ones are left out");
    json_auto_t *tally = json_array();
    for (int verdict = 0; verdict < VERDICTS; verdict++) {
        if (counts[verdict] > 0)
            add_cell(tally, "%zu %s", counts[verdict], verdict_names[verdict]);
        regressions += verdict >= FIRST_REGRESSION ? counts[verdict] : 0;
    }
    print_table(comparison->table, "", "llllllrrrll", true);
    printf("\n%s; the threshold is %g%%.\n", join_words(tally).text, 100 * comparison->threshold);
    if (comparison->from_intervals > 0)
        printf("With fewer than %d repeats, %zu of these rest on the records' own intervals, which "
               "miss the noise\nbetween processes. `batch --repeat 8` gives a sounder verdict.\n",
               ENOUGH_RUNS, comparison->from_intervals);
    if (counts[MISSING] > 0 && counts[ADDED] > 0)
        puts("Cases pair only if their inputs, options, host and device agree; "
             "see --label and --device.");
    return end_with(regressions > 0 ? PB_REGRESSION : PB_DONE, error);
}

static bool compare_files(Comparison *comparison, const Arguments *arguments, const json_t *devices,
                          pb_Error *error) {
    const char *new_path = operand(arguments, operand(arguments, 1) ? 1 : 0), *identity;
    json_auto_t *old = read_cases(operand(arguments, 0), word_at(devices, 0), error);
    json_auto_t *new = old ? read_cases(new_path, word_at(devices, 1), error) : nullptr;
    if (!new)
        return false;
    if (json_object_size(old) == 0 && json_object_size(new) > 0)
        warn("%s has no checked record, so no regression can show", operand(arguments, 0));
    narrow_usual_options(comparison->usual_options, old);
    narrow_usual_options(comparison->usual_options, new);
    json_t *variants;
    json_object_foreach(old, identity, variants) {
        judge_case(comparison, variants, json_object_get(new, identity));
    }
    json_object_foreach(new, identity, variants) {
        if (!json_object_get(old, identity))
            judge_case(comparison, nullptr, variants);
    }
    return conclude(comparison, error);
}

static bool read_threshold(const Arguments *arguments, double *fraction, pb_Error *error) {
    const char *given = option(arguments, "threshold"), *text = given ? given : "5";
    size_t length = strlen(text);
    pb_Word number;
    pb_Print(number.text, "%.*s", (int)length - (length > 0 && text[length - 1] == '%'), text);
    double percent;
    if (!pb_ParseReal(number.text, &percent) || percent < 0)
        return pb_Fail(error, PB_BAD_USAGE, "--threshold takes a percentage such as 5, not \"%s\"",
                       text);
    *fraction = percent / 100;
    return true;
}

static bool compare(const Arguments *arguments, pb_Error *error) {
    json_auto_t *devices = option_items(arguments, "device"), *table = json_array();
    json_auto_t *usual = json_object();
    Comparison comparison = {.by_device = option(arguments, "device") != nullptr,
                             .table = table,
                             .usual_options = usual};
    if (comparison.by_device && json_array_size(devices) != 2)
        return pb_Fail(error, PB_BAD_USAGE, "--device takes two different devices, A,B, not \"%s\"",
                       join_with(devices, ",").text);
    if (!comparison.by_device && !operand(arguments, 1))
        return pb_Fail(error, PB_BAD_USAGE, "compare needs two files, or one and --device A,B");

    json_t *headings =
        ADD_WORDS(add_row(table), "benchmark", "version", "dataset", "case", "device", "verdict");
    add_cell(headings, "%s ms", comparison.by_device ? word_at(devices, 0) : "old");
    add_cell(headings, "%s ms", comparison.by_device ? word_at(devices, 1) : "new");
    ADD_WORDS(headings, "change", "interval", "reason");
    return read_threshold(arguments, &comparison.threshold, error) &&
           compare_files(&comparison, arguments, devices, error);
}

static const Option options[] = {
    {"threshold", "PERCENT", "The least change that counts (5)", 0, false},
    {"device", "A,B", "Compare device A in OLD with B in NEW, or both in one file", 0, false},
    {},
};

const Command compare_command = {
    .name = "compare",
    .operands = "OLD [NEW]",
    .least = 1,
    .most = 2,
    .summary = "Say which cases got faster or slower between two results files",
    .options = options,
    .run = compare,
};
