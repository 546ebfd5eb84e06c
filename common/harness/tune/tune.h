/* The parts of the `tune` job: choosing what to try next, trying it, and saying what came of it.
 *
 * A trial is a JSON object with a record's `settings`, `settings_source` and `setting_choices`, and
 * either its `kernel_ms`, a number, or the `reason` and `exit_status` with which it was dropped.
 * One that ran out of time also names the option that it was `cut_short_by`. It is marked
 * `verified` once it has passed on the whole of the real input. */
#ifndef PB_TUNE_H
#define PB_TUNE_H

#include "harness/worker.h"

/* The NAME=VALUE,... that asks for a record's or a trial's settings. It leaves out a built-in value
 * that is not among the choices, as that may not suit another size. */
typedef struct {
    char text[1024];
} pb_Settings;
pb_Settings pb_SettingsOf(const json_t *record);

bool pb_IsDropped(const json_t *trial);

/* All that a search has learnt. It is JSON, so that the cache can keep it across an interruption:
 *
 *     trials   each trial, by the text of its settings
 *     made     the moves that have been made, by name
 *     effects  for each kind of move, the factor by which it last changed the time */
typedef struct {
    json_t *entries; /* For the opener to release. */
    char key[2048];
    bool cached;
} pb_Journal;

void pb_OpenJournal(pb_Journal *journal, const json_t *plan, const pb_Request *request);
void pb_ForgetJournal(const pb_Journal *journal);

/* Takes over the trial, and saves the journal. */
void pb_NoteTrial(pb_Journal *journal, json_t *trial);
size_t pb_CountTrials(const pb_Journal *journal);

/* Both give null for none. The best is the fastest that was not dropped. */
json_t *pb_KnownTrial(const pb_Journal *journal, const char *settings);
json_t *pb_BestTrial(const pb_Journal *journal);

/* A change to one setting of a trial. */
typedef struct {
    const json_t *from;
    pb_Settings whole;  /* The trial's settings, with the change. */
    pb_Settings prefix; /* The same up to the change, for when later settings depend on it. */
    char name[sizeof(pb_Settings) + 128], kind[128];
} pb_Move;

/* The most promising move not yet made; false when there is none. `start` is the first trial. */
bool pb_NextMove(const pb_Journal *journal, const json_t *start, pb_Move *move);

/* `to` is the trial that the move led to, or null if there is no such plan. */
void pb_NoteMove(pb_Journal *journal, const pb_Move *move, const json_t *to);

typedef struct {
    const pb_Request *request;
    json_t *arguments; /* The job's own, which go before each case's. */
    const char *version;
    pb_Worker worker;
    pb_Journal journal;
    double budget;   /* In seconds. */
    double deadline; /* On pb_Now's clock. No case runs past it. */

    /* The seconds that steps have taken, from which later ones get their limits. */
    double slowest_check, last_check, full_check, timing;
} pb_Tuner;

/* Gives a --plan-only record for the real input. `settings` is any value of --settings. */
json_t *pb_PlanSettings(pb_Tuner *tuner, const char *settings);

/* Verifies planned settings on a small input and times them on the real one; if they are the
 * fastest so far, it verifies them there too. Gives their trial, or null if the deadline came
 * first. */
json_t *pb_TrySettings(pb_Tuner *tuner, const json_t *plan);

/* Each repeats a step on the real input and updates the trial, which may be dropped. They give
 * false, and leave it as it was, if the deadline came first. */
bool pb_VerifyInFull(pb_Tuner *tuner, json_t *trial);
bool pb_TimeAgain(pb_Tuner *tuner, json_t *trial);

typedef enum { PB_NOTHING_FASTER, PB_TUNED, PB_UNCONFIRMED } pb_TuningOutcome;

typedef struct {
    pb_Tuner tuner;
    double start, end;
    json_t *plan;    /* The record of the built-in settings' plan. */
    json_t *builtin; /* These trials belong to the journal. */
    json_t *earlier; /* What the last tuning kept, if that has been tried again. */
    json_t *winner;
    size_t resumed;
} pb_Tuning;

/* `cache` says what became of the cache's settings. */
json_t *pb_SummariseTuning(const pb_Tuning *tuning, pb_TuningOutcome outcome, const char *cache);

void pb_PrintTuningCase(const json_t *plan, size_t resumed);
void pb_PrintTrial(const json_t *trial);
void pb_PrintTuningSummary(const pb_Tuning *tuning, const json_t *summary);

#endif
