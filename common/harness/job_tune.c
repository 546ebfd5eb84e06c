/* The `tune` job: the built-in settings, then a search, then a contest between the two. */
#include "harness/tune/tune.h"

#include "harness/jobs.h"
#include "harness/settings.h"
#include "support/record.h"
#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double DEFAULT_BUDGET_SECONDS = 60;

/* A winner must be this many times as fast as the built-in settings. */
static const double LEAST_GAIN = 1.03;
enum { FEWEST_ROUNDS = 2, MOST_ROUNDS = 4 };

enum { REVIEW_INTERVAL = 5 /* Trials. */ };

static bool check_request(const pb_Request *request, const char *name, pb_Error *error) {
    const pb_Version *version = pb_FindVersion(name, error);
    if (!version)
        return false;
    if (!version->plan)
        return pb_Fail(error, PB_BAD_USAGE, "%s runs on the host, so it has no settings", name);
    if (pb_BringsKernels(request) || request->settings)
        return pb_Fail(
            error, PB_BAD_USAGE,
            "tune chooses the settings of a version's own kernels; leave out --settings, "
            "--kernel, --binary and --builtin");
    if (request->no_check || request->parameters->outFile || request->trace || request->plan_only)
        return pb_Fail(error, PB_BAD_USAGE,
                       "tune runs and verifies many cases and writes no files; leave out -C, -o, "
                       "--trace and --plan-only");
    return true;
}

static bool fail_for_budget(const pb_Tuning *tuning, pb_Error *error) {
    return pb_Fail(error, PB_RUN_FAILED,
                   "%g s is too short even to verify and time the built-in settings; give a larger "
                   "--budget or a smaller input",
                   tuning->tuner.budget);
}

static bool fail_for_time(const json_t *trial, const char *kind, pb_Error *error) {
    return pb_Fail(
        error, PB_RUN_FAILED,
        "the %s settings were %s, so nothing can be compared with them; give a larger %s", kind,
        pb_TextField(trial, "reason"), pb_TextField(trial, "cut_short_by"));
}

/* Settings that ran out of time may be the fastest, so none can be said to beat them. An earlier
 * winner that overruns the tuner's own limits is far too slow, and is dropped like any other. */
static bool check_comparable(const pb_Tuning *tuning, pb_Error *error) {
    if (pb_Field(tuning->builtin, "cut_short_by"))
        return fail_for_time(tuning->builtin, "built-in", error);
    return strcmp(pb_TextField(tuning->earlier, "cut_short_by"), "--timeout") != 0 ||
           fail_for_time(tuning->earlier, "earlier tuned", error);
}

static void note_trial(pb_Tuning *tuning, json_t *trial) {
    pb_NoteTrial(&tuning->tuner.journal, trial);
    if (!tuning->tuner.request->json)
        pb_PrintTrial(trial);
}

/* The trial of these settings, made now unless it is known. Null if they have no plan, or if the
 * deadline came first. */
static json_t *find_trial(pb_Tuning *tuning, const char *settings) {
    json_t *trial = pb_KnownTrial(&tuning->tuner.journal, settings);
    json_t *plan = trial ? nullptr : pb_PlanSettings(&tuning->tuner, settings);
    if (plan && pb_IsPlanned(plan) &&
        !(trial = pb_KnownTrial(&tuning->tuner.journal, pb_SettingsOf(plan).text)) &&
        (trial = pb_TrySettings(&tuning->tuner, plan)))
        note_trial(tuning, trial);
    json_decref(plan);
    return trial;
}

/* The built-in settings are always tried afresh: that shows how long each step takes today. */
static bool begin(pb_Tuning *tuning, pb_Error *error) {
    const json_t *plan = tuning->plan = pb_PlanSettings(&tuning->tuner, "builtin");
    if (!plan)
        return fail_for_budget(tuning, error);
    if (!pb_IsPlanned(plan))
        return pb_FailAsRecord(plan, "", error);
    if (json_object_size(pb_Field(plan, "settings")) == 0)
        return pb_Fail(error, PB_BAD_USAGE, "%s has no settings to tune", tuning->tuner.version);
    pb_OpenJournal(&tuning->tuner.journal, plan, tuning->tuner.request);
    tuning->resumed = pb_CountTrials(&tuning->tuner.journal);
    if (!tuning->tuner.request->json)
        pb_PrintTuningCase(plan, tuning->resumed);

    json_t *trial = pb_TrySettings(&tuning->tuner, plan);
    if (!trial)
        return fail_for_budget(tuning, error);
    note_trial(tuning, tuning->builtin = trial);
    if (pb_ExitStatus(trial) == PB_BAD_INPUT)
        return pb_FailAsRecord(trial, "", error);
    return check_comparable(tuning, error);
}

/* On a large input, a full contest would leave too little of the budget to the search. */
static int count_rounds(const pb_Tuner *tuner) {
    return 2 * MOST_ROUNDS * tuner->timing < tuner->budget / 4 ? MOST_ROUNDS : FEWEST_ROUNDS;
}

/* Leaves time for the contest: its steps, and building its programs again. A trial that would be
 * cut short is not begun. */
static bool has_time_to_search(pb_Tuning *tuning) {
    pb_Tuner *tuner = &tuning->tuner;
    double build = fmin(tuner->slowest_check, tuner->budget / 10);
    double steps = tuner->full_check + 2 * count_rounds(tuner) * tuner->timing;
    tuner->deadline = tuning->end - 1.25 * steps - build;
    return pb_Now() + build < tuner->deadline;
}

static void make_move(pb_Tuning *tuning, const pb_Move *move) {
    json_t *trial = find_trial(tuning, move->whole.text);
    if (!trial)
        trial = find_trial(tuning, move->prefix.text);
    if (trial || pb_Now() < tuning->tuner.deadline)
        pb_NoteMove(&tuning->tuner.journal, move, trial);
}

/* The leader is timed again now and then, so that one lucky time cannot keep it there. */
static void search(pb_Tuning *tuning) {
    pb_Tuner *tuner = &tuning->tuner;
    char *earlier = pb_LoadTunedSettings(tuner->request, tuning->plan);
    if (earlier && has_time_to_search(tuning))
        tuning->earlier = find_trial(tuning, earlier);
    free(earlier);

    size_t next_review = pb_CountTrials(&tuner->journal) + REVIEW_INTERVAL;
    for (pb_Move move;
         pb_NextMove(&tuner->journal, tuning->builtin, &move) && has_time_to_search(tuning);) {
        make_move(tuning, &move);
        json_t *leader = pb_BestTrial(&tuner->journal);
        if (leader && pb_CountTrials(&tuner->journal) >= next_review) {
            pb_TimeAgain(tuner, leader);
            next_review += REVIEW_INTERVAL;
        }
    }
    tuner->deadline = tuning->end;
}

/* The two take turns, and the order alternates, so that a drifting machine favours neither. Gives
 * the number of rounds that were done by the deadline. */
static int take_turns(pb_Tuner *tuner, json_t *const trials[2], double times[2][MOST_ROUNDS]) {
    int rounds = count_rounds(tuner);
    for (int round = 0; round < rounds; round++) {
        for (int turn = 0; turn < 2; turn++) {
            int side = (round + turn) % 2;
            if (!pb_IsDropped(trials[side]) && !pb_TimeAgain(tuner, trials[side]))
                return round;
            times[side][round] = pb_NumberField(trials[side], "kernel_ms");
        }
    }
    return rounds;
}

/* Other work on the machine only ever adds time, so each side is left with its best round, and the
 * gain is between those. A winner must gain in the typical round as well. False if the deadline
 * came too soon to tell. */
static bool hold_contest(pb_Tuning *tuning, json_t *rival) {
    json_t *const trials[] = {tuning->builtin, rival};
    double times[2][MOST_ROUNDS], gains[MOST_ROUNDS], least[2];
    int rounds = take_turns(&tuning->tuner, trials, times);
    if (rounds < FEWEST_ROUNDS)
        return false;
    if (pb_IsDropped(tuning->builtin) || pb_IsDropped(rival)) {
        tuning->winner = pb_IsDropped(rival) ? nullptr : rival;
        return true;
    }
    for (int round = 0; round < rounds; round++)
        gains[round] = times[0][round] / times[1][round];
    for (int side = 0; side < 2; side++) {
        least[side] = pb_Summarise(times[side], rounds).min;
        json_object_set_new(trials[side], "kernel_ms", json_real(least[side]));
    }
    if (fmin(least[0] / least[1], pb_Summarise(gains, rounds).median) >= LEAST_GAIN)
        tuning->winner = rival;
    return true;
}

/* Where the best fails even now, the search goes on without it. */
static pb_TuningOutcome find_winner(pb_Tuning *tuning) {
    for (;;) {
        search(tuning);
        json_t *best = pb_BestTrial(&tuning->tuner.journal);
        if (!best || best == tuning->builtin)
            return PB_NOTHING_FASTER;
        if (!pb_VerifyInFull(&tuning->tuner, best) ||
            (!pb_IsDropped(best) && !hold_contest(tuning, best)))
            return PB_UNCONFIRMED;
        if (!pb_IsDropped(best))
            return tuning->winner ? PB_TUNED : PB_NOTHING_FASTER;
        note_trial(tuning, json_incref(best));
    }
}

/* Gives what became of the cache's settings. An earlier winner goes only if it had its chance. */
static const char *update_cache(const pb_Tuning *tuning, pb_TuningOutcome outcome) {
    if (outcome == PB_UNCONFIRMED || tuning->tuner.request->no_cache)
        return "unchanged";
    if (outcome == PB_TUNED)
        return pb_StoreTunedSettings(tuning->plan, pb_SettingsOf(tuning->winner).text)
                   ? "stored"
                   : "unchanged";
    if (!tuning->earlier)
        return "unchanged";
    pb_ClearTunedSettings(tuning->plan);
    return "cleared";
}

static bool tune(pb_Tuning *tuning, pb_Error *error) {
    if (!begin(tuning, error))
        return false;
    pb_TuningOutcome outcome = find_winner(tuning);
    if (!check_comparable(tuning, error))
        return false;
    if (outcome != PB_UNCONFIRMED)
        pb_ForgetJournal(&tuning->tuner.journal);
    if (outcome == PB_NOTHING_FASTER && pb_IsDropped(tuning->builtin))
        return pb_FailAsRecord(tuning->builtin,
                               "no settings that were tried work. The built-in: ", error);
    json_t *summary = pb_SummariseTuning(tuning, outcome, update_cache(tuning, outcome));
    if (tuning->tuner.request->json)
        pb_PrintJson(summary);
    else
        pb_PrintTuningSummary(tuning, summary);
    json_decref(summary);
    return true;
}

pb_Status pb_TuneJob(const pb_Request *request, json_t *arguments) {
    double budget = request->budget > 0 ? request->budget : DEFAULT_BUDGET_SECONDS;
    double start = pb_Now(), leaving = fmin(budget / 10, 0.5); /* A worker takes time to end. */
    pb_Tuning tuning = {
        .tuner = {request, arguments, request->version ? request->version : "opencl_tuned",
                  .budget = budget, .deadline = start + budget - leaving},
        .start = start,
        .end = start + budget - leaving,
    };
    pb_Error error;
    bool done = check_request(request, tuning.tuner.version, &error) && tune(&tuning, &error);
    json_decref(tuning.plan);
    json_decref(tuning.tuner.journal.entries);
    bool stopped = pb_StopWorker(&tuning.tuner.worker);
    return !done ? pb_Complain(&error) : stopped ? PB_DONE : PB_RUN_FAILED;
}
