/* The parts of the `tune` job: choosing what to try next, trying it, and saying what came of it.
 *
 * A trial is a JSON object with a record's `settings` and `setting_choices`, and either its
 * `kernel_ms`, a number, or the `reason` why it was dropped. The journal is all that a search has
 * learnt, as JSON too, so that the cache can keep it across an interruption:
 *
 *     trials   each trial, by the text of its settings
 *     made     the moves that have been made, by name
 *     effects  for each kind of move, the factor by which it last changed the time */
#ifndef PB_TUNE_H
#define PB_TUNE_H

#include "harness/worker.h"

/* The NAME=VALUE,... that asks for a record's or a trial's settings. It leaves out a built-in value
 * that is not among the choices, as that may not suit another size. */
typedef struct {
    char text[1024];
} pb_Settings;
pb_Settings pb_SettingsOf(const json_t *record);

/* A change to one setting of a trial. */
typedef struct {
    const json_t *from;
    pb_Settings whole;  /* The trial's settings, with the change. */
    pb_Settings prefix; /* The same up to the change, for when later settings depend on it. */
    char name[sizeof(pb_Settings) + 128], kind[128];
} pb_Move;

json_t *pb_NewJournal(void);

/* The fastest trial that was not dropped, or NULL. */
json_t *pb_BestTrial(const json_t *journal);

/* The most promising move not yet made; false when there is none. `start` is the first trial. */
bool pb_NextMove(const json_t *journal, const json_t *start, pb_Move *move);

/* `to` is the trial that the move led to, or NULL if there is no such plan. */
void pb_NoteMove(json_t *journal, const pb_Move *move, const json_t *to);

typedef struct {
    const pb_Request *request;
    json_t *arguments; /* The job's own, which go before each case's. */
    const char *version;
    pb_Worker worker;
    json_t *journal;
    double budget;   /* In seconds. */
    double deadline; /* On pb_Now's clock. No case runs past it. */

    /* The seconds that steps have taken, from which later ones get their limits. */
    double slowest_check, last_check, full_check, timing;
} pb_Tuner;

/* Gives a --plan-only record for the real input. `settings` is any value of --settings. */
json_t *pb_PlanSettings(pb_Tuner *tuner, const char *settings);

/* Verifies planned settings on a small input, times them on the real one, and gives their trial;
 * or NULL if the deadline came first. */
json_t *pb_TrySettings(pb_Tuner *tuner, const json_t *plan);

/* Each repeats a step on the real input and updates the trial, which may be dropped. They give
 * false, and leave it as it was, if the deadline came first. */
bool pb_VerifyInFull(pb_Tuner *tuner, json_t *trial);
bool pb_TimeAgain(pb_Tuner *tuner, json_t *trial);

bool pb_IsDropped(const json_t *trial);

/* For people. docs/tune.md has the summary's fields. */
void pb_PrintTuningCase(const json_t *plan, size_t resumed);
void pb_PrintTrial(const json_t *trial);
void pb_PrintTuningSummary(const json_t *summary);

#endif
