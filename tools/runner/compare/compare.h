/* The parts of `compare`. */
#ifndef RUNNER_COMPARE_H
#define RUNNER_COMPARE_H

#include "../lib/command.h"

/* A file's runs, as an object that gives for each case an object that gives for each variant a list
 * of records. With a `device`, only runs there are kept, and where they ran is no part of the case.
 * Null on error. */
json_t *read_cases(const char *path, const char *device, pb_Error *error);

/* Where a record's case ran, for people. */
Phrase describe_place(const json_t *record);

/* Leaves in `usual` the options on which all cases of a benchmark and dataset agree. */
void narrow_usual_options(json_t *usual, json_t *cases);

/* What tells a case from the others: its variant, and its options that are not usual. */
Phrase describe_case(const json_t *record, const json_t *usual);

/* The median times, and the interval that the ratio of new to old surely lies in. */
typedef struct {
    double old_ms, new_ms;
    double low, high;
    bool from_intervals; /* There were too few runs, so the records' own intervals were used. */
} Change;

enum { ENOUGH_RUNS = 3 };

/* Both are lists of timed records, with at least one each. `threshold` is a fraction. */
Change estimate_change(const json_t *old_runs, const json_t *new_runs, double threshold);

#endif
