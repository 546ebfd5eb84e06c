/* The parts of `check`: drawing cases, running them, and shrinking one that fails. */
#ifndef PB_CHECK_H
#define PB_CHECK_H

#include "harness/worker.h"
#include "support/text.h"

/* Values by name, in the order in which they were chosen. */
typedef struct {
    struct {
        pb_Word name, value;
    } items[PB_MAX_OPTIONS];
    int count;
} pb_Choices;

/* One case. All but `width` and `height` may be zero, which stands for the default. */
typedef struct {
    int width, height, band_rows;
    int seed;
    pb_Pattern pattern;
    pb_Choices options, settings;
} pb_Trial;

/* The checking of one version. */
typedef struct {
    const pb_Request *request;
    json_t *arguments; /* The job's own, which go before each trial's. */
    pb_Worker *worker;
    const pb_Version *version;
    pb_Word source; /* The file that the version uses by default, and that --kernel replaces. */
} pb_Checker;

void pb_Choose(pb_Choices *choices, const char *name, const char *value);

/* Each gives a record. Planning builds and runs nothing. */
json_t *pb_RunTrial(const pb_Checker *checker, const pb_Trial *trial);
json_t *pb_PlanTrial(const pb_Checker *checker, const pb_Trial *trial);

/* Whether it is well formed, fits the device and --max-work, and is one that --kernel is for. */
bool pb_CanRunTrial(const pb_Checker *checker, const pb_Trial *trial);

/* The `./parboil run` command for a trial, for the caller to free. */
char *pb_TrialCommand(const pb_Checker *checker, const pb_Trial *trial, bool hangs);

/* Turns the previous trial into number `index`. Neighbours share options and settings, and so a
 * built program. */
void pb_DrawTrial(const pb_Checker *checker, int index, pb_Trial *trial);

/* Makes a failing trial smaller and plainer for as long as it fails in the same way. It takes over
 * the trial's record, and gives that of what is left. */
json_t *pb_ShrinkTrial(const pb_Checker *checker, pb_Trial *trial, json_t *record);

#endif
