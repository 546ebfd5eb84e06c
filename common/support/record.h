/* Records, as docs/records.md defines them: what the executables and the runner both need. */
#ifndef PB_RECORD_H
#define PB_RECORD_H

#include <jansson.h>
#include <parboil/error.h>

enum { PB_SCHEMA = 1 };

/* A record with every required field: dated now, `failed`, with no device and no times. */
json_t *pb_NewRecord(const char *benchmark, const char *version, const char *dataset);

/* Gives a record the status, reason and exit status that go with an error, and takes away its
 * times. pb_TimeOutRecord does the same for a case that was stopped after `seconds`. */
void pb_FailRecord(json_t *record, const pb_Error *error);
void pb_TimeOutRecord(json_t *record, double seconds);

/* The field at a dotted path, such as "device.name". Where it is missing or null, these give null,
 * "" and NaN. */
json_t *pb_Field(const json_t *record, const char *path);
const char *pb_TextField(const json_t *record, const char *path);
double pb_NumberField(const json_t *record, const char *path);

bool pb_HasStatus(const json_t *record, const char *status);

/* PB_RUN_FAILED where the record names none. */
pb_Status pb_ExitStatus(const json_t *record);

/* Fails with the record's exit status, and its reason after `preface`. */
bool pb_FailAsRecord(const json_t *record, const char *preface, pb_Error *error);

/* The record as one line, newline included, for the caller to free. */
char *pb_RecordLine(const json_t *record);

/* Prints any value as such a line, at once. */
void pb_PrintJson(const json_t *value);

/* Shows a run's outcome. Any reason goes to standard error. Standard output gets the record's line,
 * or else the timer lines, a summary (with more detail if `verbose`) and the verdict. */
void pb_PrintRecord(const json_t *record, bool as_json, bool verbose);

#endif
