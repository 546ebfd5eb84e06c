/* Drawing trials. A build costs as much as hundreds of small runs, so trials come in groups that
 * share their options and settings and differ in size and content. As there are few groups, values
 * are dealt like cards: each comes up once before any comes up twice. */
#include "harness/check/check.h"

#include "support/record.h"

enum { GROUP_SIZE = 10, MOST_CARDS = 64, SEEDS = 1000 };
enum { SIZE_ATTEMPTS = 16, PROGRAM_ATTEMPTS = 256, ATTEMPTS_TO_STRAY = 32 };

typedef struct {
    uint64_t seed, count;
} Dice;

static Dice new_dice(const pb_Checker *checker, const char *purpose, int number) {
    char text[256];
    pb_Print(text, "%s %s %s %d", pb_benchmark.name, checker->version->name, purpose, number);
    return (Dice){pb_Digest((uint64_t)checker->request->seed, text, strlen(text)), 0};
}

static int roll(Dice *dice, int sides) {
    return (int)(pb_Random(dice->seed, dice->count++) % (uint64_t)sides);
}

/* Card number `turn` from a deck of words that is shuffled anew each time it runs out. */
static pb_Word deal(const pb_Checker *checker, const char *name, const char *deck, int turn) {
    int order[MOST_CARDS] = {}, count = PB_CLAMP(pb_CountWords(deck), 1, MOST_CARDS);
    Dice dice = new_dice(checker, name, turn / count);
    for (int card = 0; card < count; card++) {
        int place = roll(&dice, card + 1);
        order[card] = order[place];
        order[place] = card;
    }
    return pb_WordAt(deck, order[turn % count]);
}

/* A binary or a built-in kernel was compiled for one choice of options and settings. */
static bool can_vary_program(const pb_Request *request) {
    return !request->binary && !request->builtin;
}

static int prime_up_to(int number) {
    for (int factor = 2; factor * factor <= number; factor++)
        if (number % factor == 0)
            return prime_up_to(number - 1);
    return number;
}

/* Tiles are powers of two, or small multiples of them. */
static int draw_side(Dice *dice, int most) {
    int any = 1 + roll(dice, most), tile = 4 << roll(dice, 7);
    while (tile > most)
        tile /= 2;
    switch (roll(dice, 8)) {
    case 0:
        return 1;
    case 1:
        return prime_up_to(any);
    case 2:
        return 1 + roll(dice, PB_MIN(most, 8));
    case 3:
        return any;
    default:
        return PB_CLAMP(PB_MAX(any / tile, 1) * tile + roll(dice, 3) - 1, 1, most);
    }
}

/* Where there is a bound on the work, later attempts look among smaller sizes. */
static void draw_size(const pb_Checker *checker, Dice *dice, int attempt, pb_Trial *trial) {
    int shrink = checker->request->max_work ? 1 + attempt % SIZE_ATTEMPTS : 1;
    trial->width = draw_side(dice, PB_DIVIDE_UP(pb_benchmark.trial_width, shrink));
    trial->height = draw_side(dice, PB_DIVIDE_UP(pb_benchmark.trial_height, shrink));
}

/* Each attempt strays further from the values that were dealt. */
static void draw_options(const pb_Checker *checker, int group, Dice *dice, int attempt,
                         pb_Choices *options) {
    options->count = 0;
    for (size_t index = 0; index < pb_benchmark.option_count; index++) {
        const pb_Option *option = &pb_benchmark.options[index];
        int turn = roll(dice, ATTEMPTS_TO_STRAY) < attempt ? roll(dice, SEEDS) : group;
        if (option->trials && !json_object_get(checker->request->options, option->name))
            pb_Choose(options, option->name,
                      deal(checker, option->name, option->trials, turn).text);
    }
}

static bool choose_next_setting(const json_t *plan, Dice *dice, pb_Choices *settings) {
    int place = 0;
    const char *name;
    json_t *choices;
    json_object_foreach(pb_Field(plan, "setting_choices"), name, choices) {
        if (place++ < settings->count)
            continue;
        int choice = roll(dice, (int)json_array_size(choices));
        pb_Choose(settings, name, json_string_value(json_array_get(choices, choice)));
        return true;
    }
    return false;
}

/* One at a time, since each decides which others there are. */
static void draw_settings(const pb_Checker *checker, Dice *dice, pb_Trial *trial) {
    for (bool more = true; more;) {
        json_t *plan = pb_PlanTrial(checker, trial);
        more = choose_next_setting(plan, dice, &trial->settings);
        json_decref(plan);
    }
}

/* Every other group has the built-in settings. */
static void draw_program(const pb_Checker *checker, int group, Dice *dice, int attempt,
                         pb_Trial *trial) {
    trial->settings.count = 0;
    if (!can_vary_program(checker->request))
        return;
    draw_options(checker, group, dice, attempt, &trial->options);
    if (group % 2 && checker->version->plan && !checker->request->settings)
        draw_settings(checker, dice, trial);
}

void pb_DrawTrial(const pb_Checker *checker, int index, pb_Trial *trial) {
    int group_size = checker->version->plan ? GROUP_SIZE : 1;
    bool starts_group = index % group_size == 0;
    Dice dice = new_dice(checker, "trial", index);
    pb_Trial previous = *trial;
    pb_Word pattern = deal(checker, "pattern", PB_PATTERN_NAMES " noise", index);
    trial->pattern = (pb_Pattern)pb_FindWord(PB_PATTERN_NAMES, pattern.text);
    trial->seed = roll(&dice, SEEDS);
    trial->band_rows = checker->version->in_bands && roll(&dice, 4) == 0 ? 1 << roll(&dice, 6) : 0;

    for (int attempt = 0; attempt < (starts_group ? PROGRAM_ATTEMPTS : SIZE_ATTEMPTS); attempt++) {
        draw_size(checker, &dice, attempt, trial);
        if (index % GROUP_SIZE == 1 && attempt == 0)
            trial->width = trial->height = 1;
        if (starts_group)
            draw_program(checker, index / group_size, &dice, attempt, trial);
        if (pb_CanRunTrial(checker, trial))
            return;
    }
    /* Fall back on what is known to be well formed. If the device cannot run it, that is a skip. */
    previous.seed = trial->seed;
    previous.pattern = trial->pattern;
    *trial = previous;
}
