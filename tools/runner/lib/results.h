/* Results files: one record a line, only ever appended to. */
#ifndef RUNNER_RESULTS_H
#define RUNNER_RESULTS_H

#include "words.h"

typedef void RecordHandler(json_t *record, void *context);

/* Passes over a record that was cut short, with a warning. Fails with PB_BAD_INPUT. */
bool read_results(const char *path, RecordHandler *handle, void *context, pb_Error *error);

typedef struct {
    const char *path; /* Null where records are not kept. */
    int file;
} Results;

/* Both fail with PB_BAD_INPUT. A record that cannot be written is shown on standard error. */
bool open_results(Results *results, const char *path, pb_Error *error);
bool append_result(const Results *results, const json_t *record, pb_Error *error);
void close_results(Results *results);

/* Equal where two records' fields are. A missing field is as an empty object. */
pb_Word digest_field(const json_t *record, const char *name);

/* Equal for records of the same benchmark, input and options. */
Phrase problem_key(const json_t *record);

#endif
