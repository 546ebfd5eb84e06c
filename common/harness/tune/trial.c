/* Verifying and timing one set of settings, in the worker, with a time limit on every step. */
#include "harness/tune/tune.h"

#include "support/record.h"
#include "support/text.h"

#include <math.h>

/* Milliseconds of samples: for a first look, and for a trial that may be the fastest. */
static const double GLANCE_MS = 30, CAREFUL_MS = 150;
enum { FEWEST_SAMPLES = 3, MOST_SAMPLES = 500 };

/* A first look this near the best time earns a careful one. */
static const double CLOSE = 1.05;

typedef struct {
    const char *settings;
    bool small, plan_only, unchecked;
    int samples;
    double limit; /* In seconds; 0 leaves only the deadline. */
} Step;

static void add_words(json_t *words, json_t *more) {
    json_array_extend(words, more);
    json_decref(more);
}

/* Later options override earlier ones. Programs stay out of the cache, which most of them would
 * only fill, at the price of a second compilation on some drivers. */
static json_t *words_for(const pb_Tuner *tuner, Step step) {
    json_t *words = json_copy(tuner->arguments);
    add_words(words, json_pack("[ss ss]", "--impl", tuner->version, "--settings", step.settings));
    if (step.small)
        add_words(words, json_pack("[so ss]", "--dataset",
                                   json_sprintf("random:%dx%d", pb_benchmark.trial_width,
                                                pb_benchmark.trial_height),
                                   "--golden", ""));
    if (step.plan_only)
        add_words(words, json_pack("[s]", "--plan-only"));
    else
        add_words(words, json_pack("[ss so]", "--no-cache", "--no-limit", "--samples",
                                   json_sprintf("%d", PB_MAX(step.samples, 1))));
    if (step.unchecked) /* Guards move the buffers, which can change the time, so they stay. */
        add_words(words, json_pack("[s so]", "--no-check", "--guard",
                                   json_sprintf("%lld", tuner->request->guard)));
    return words;
}

/* Gives the step's record, with the `seconds` that it took; or null if the deadline came first. */
static json_t *run_step(pb_Tuner *tuner, Step step) {
    double start = pb_Now(), limit = tuner->deadline - start;
    if (limit <= 0)
        return nullptr;
    if (step.limit > 0)
        limit = fmin(limit, step.limit);
    if (tuner->request->timeout > 0)
        limit = fmin(limit, tuner->request->timeout);

    json_t *words = words_for(tuner, step);
    json_t *record = pb_AskWorker(&tuner->worker, words, limit, (pb_Listener){});
    json_decref(words);
    json_object_set_new(record, "seconds", json_real(pb_Now() - start));
    if (!pb_HasStatus(record, "timeout"))
        return record;
    json_object_set_new(record, "reason", json_sprintf("given up after %.3g s", limit));
    json_object_set_new(record, "cut_short_by",
                        json_string(limit == tuner->request->timeout ? "--timeout" : "--budget"));
    if (pb_Now() < tuner->deadline)
        return record;
    json_decref(record);
    return nullptr;
}

/* Built-in settings are not spelt out, as they may still shrink to suit the built kernel. */
static pb_Settings settings_for(const json_t *trial) {
    bool builtin = strcmp(pb_TextField(trial, "settings_source"), "builtin") == 0;
    return builtin ? (pb_Settings){"builtin"} : pb_SettingsOf(trial);
}

json_t *pb_PlanSettings(pb_Tuner *tuner, const char *settings) {
    return run_step(tuner, (Step){settings, .plan_only = true});
}

/* Runs a step and notes in the trial what it showed. Gives the seconds that it took, or NaN if the
 * deadline came first. */
static double apply_step(pb_Tuner *tuner, json_t *trial, Step step) {
    pb_Settings settings = settings_for(trial);
    step.settings = settings.text;
    json_t *record = run_step(tuner, step);
    if (pb_Field(record, "reason")) {
        json_object_set(trial, "cut_short_by", pb_Field(record, "cut_short_by"));
        json_object_set(trial, "reason", pb_Field(record, "reason"));
        json_object_set(trial, "exit_status", pb_Field(record, "exit_status"));
        json_object_del(trial, "kernel_ms");
    } else if (record && step.unchecked) {
        json_object_set(trial, "kernel_ms", pb_Field(record, "kernel_ms.median"));
    } else if (record && !step.small) {
        json_object_set_new(trial, "verified", json_true());
    }
    double seconds = pb_NumberField(record, "seconds");
    json_decref(record);
    return seconds;
}

/* A small random input can stand in for the real one only if it builds the very same program. It
 * may not, as when the real one's files set the size of a mask. */
static bool has_stand_in(pb_Tuner *tuner, const json_t *plan) {
    pb_Settings settings = settings_for(plan);
    json_t *small = run_step(tuner, (Step){settings.text, .small = true, .plan_only = true});
    bool stands_in = small && pb_IsPlanned(small) &&
                     pb_NumberField(small, "work.pixels") < pb_NumberField(plan, "work.pixels") &&
                     json_equal(pb_Field(small, "source"), pb_Field(plan, "source")) &&
                     json_equal(pb_Field(small, "build_options"), pb_Field(plan, "build_options"));
    json_decref(small);
    return stands_in;
}

static int samples_within(double milliseconds, double each) {
    return isnan(each) ? FEWEST_SAMPLES
                       : (int)PB_CLAMP(milliseconds / each, FEWEST_SAMPLES, MOST_SAMPLES);
}

/* A step that builds may take a fifth of the budget, or more where builds have proved slow. */
static double check_limit(const pb_Tuner *tuner) {
    static const double LEAST_SECONDS = 3;
    return fmax(fmax(tuner->budget / 5, LEAST_SECONDS), 3 * tuner->slowest_check);
}

/* Twice the usual time, and the time of a build: some drivers compile again for a larger grid. */
static double glance_limit(const pb_Tuner *tuner) {
    static const double SLACK_SECONDS = 0.5;
    return tuner->timing > 0 ? 2 * tuner->timing + tuner->last_check + SLACK_SECONDS : 0;
}

/* The first check, of the built-in settings, has nothing to be compared with, and so no limit. */
static bool check_first(pb_Tuner *tuner, const json_t *plan, json_t *trial) {
    Step step = {.small = has_stand_in(tuner, plan),
                 .limit = tuner->last_check > 0 ? check_limit(tuner) : 0};
    double seconds = apply_step(tuner, trial, step);
    if (isnan(seconds))
        return false;
    tuner->last_check = seconds;
    /* One that was given up may have hung, or only have been slow to build: the next gets more. */
    tuner->slowest_check = fmax(tuner->slowest_check, pb_IsDropped(trial) ? seconds / 2 : seconds);
    return true;
}

/* While there is no best, its time is NaN, and any trial is within that. */
static bool is_within(const json_t *trial, double milliseconds) {
    return !pb_IsDropped(trial) && !(pb_NumberField(trial, "kernel_ms") > milliseconds);
}

/* A lucky first look would win too often, so the careful time replaces it, better or worse. A new
 * leader is verified in full at once, or a wrong one would lead the search astray. */
static bool fill_trial(pb_Tuner *tuner, const json_t *plan, json_t *trial) {
    double best =
        tuner->timing > 0 ? pb_NumberField(pb_BestTrial(&tuner->journal), "kernel_ms") : NAN;
    if (!check_first(tuner, plan, trial))
        return false;
    Step glance = {.unchecked = true,
                   .samples = samples_within(GLANCE_MS, best),
                   .limit = glance_limit(tuner)};
    if (!pb_IsDropped(trial) && isnan(apply_step(tuner, trial, glance)))
        return false;
    if (is_within(trial, CLOSE * best) && !pb_TimeAgain(tuner, trial))
        return false;
    return !is_within(trial, best) || pb_VerifyInFull(tuner, trial);
}

json_t *pb_TrySettings(pb_Tuner *tuner, const json_t *plan) {
    json_t *trial = json_pack("{sO sO sO}", "settings", pb_Field(plan, "settings"),
                              "settings_source", pb_Field(plan, "settings_source"),
                              "setting_choices", pb_Field(plan, "setting_choices"));
    if (fill_trial(tuner, plan, trial))
        return trial;
    json_decref(trial);
    return nullptr;
}

bool pb_VerifyInFull(pb_Tuner *tuner, json_t *trial) {
    if (pb_Field(trial, "verified"))
        return true;
    double limit = tuner->full_check > 0 ? 2 * tuner->full_check + check_limit(tuner) : 0;
    double seconds = apply_step(tuner, trial, (Step){.limit = limit});
    if (!isnan(seconds) && !pb_IsDropped(trial))
        tuner->full_check = seconds;
    return !isnan(seconds);
}

bool pb_TimeAgain(pb_Tuner *tuner, json_t *trial) {
    double each = pb_NumberField(trial, "kernel_ms");
    double limit = tuner->timing > 0 ? 2 * tuner->timing + check_limit(tuner) : 0;
    double seconds = apply_step(
        tuner, trial,
        (Step){.unchecked = true, .samples = samples_within(CAREFUL_MS, each), .limit = limit});
    if (!isnan(seconds) && !pb_IsDropped(trial) && tuner->timing == 0)
        tuner->timing = seconds;
    return !isnan(seconds);
}
