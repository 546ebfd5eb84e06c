#include "support/record.h"

#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static void remove_times(json_t *record) {
    static const char *const times[] = {"kernel_ms", "samples_ms", "sample_count", "kernels",
                                        "total_ms",  "limit_ms",   "limit",        "timers"};
    for (size_t index = 0; index < PB_COUNT(times); index++)
        json_object_set_new(record, times[index], json_null());
}

json_t *pb_NewRecord(const char *benchmark, const char *version, const char *dataset) {
    char date[32];
    time_t now = time(nullptr);
    struct tm parts;
    strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    json_t *record =
        json_pack("{si so? so? so? s{} s{snsn} ss}", "schema", PB_SCHEMA, "benchmark",
                  pb_JsonText(benchmark), "version", pb_JsonText(version), "dataset",
                  pb_JsonText(dataset), "options", "device", "name", "driver", "date", date);
    pb_FailRecord(record, &(pb_Error){PB_RUN_FAILED, "the run did not finish"});
    return record;
}

void pb_FailRecord(json_t *record, const pb_Error *error) {
    const char *status = error->status == PB_MISMATCH  ? "mismatch"
                         : error->status == PB_SKIPPED ? "skipped"
                                                       : "failed";
    json_object_set_new(record, "status", json_string(status));
    json_object_set_new(record, "reason", pb_JsonText(error->message));
    json_object_set_new(record, "exit_status", json_integer(error->status));
    remove_times(record);
}

void pb_TimeOutRecord(json_t *record, double seconds) {
    pb_Error error;
    pb_SetError(&error, PB_RUN_FAILED, "timed out after %g s; --timeout sets the limit", seconds);
    pb_FailRecord(record, &error);
    json_object_set_new(record, "status", json_string("timeout"));
}

json_t *pb_Field(const json_t *record, const char *path) {
    char name[64];
    size_t length = strcspn(path, ".");
    pb_Print(name, "%.*s", (int)length, path);
    json_t *field = json_object_get(record, name);
    if (path[length])
        return pb_Field(field, path + length + 1);
    return json_is_null(field) ? nullptr : field;
}

const char *pb_TextField(const json_t *record, const char *path) {
    const char *text = json_string_value(pb_Field(record, path));
    return text ? text : "";
}

double pb_NumberField(const json_t *record, const char *path) {
    json_t *field = pb_Field(record, path);
    return json_is_number(field) ? json_number_value(field) : NAN;
}

bool pb_HasStatus(const json_t *record, const char *status) {
    return strcmp(pb_TextField(record, "status"), status) == 0;
}

pb_Status pb_ExitStatus(const json_t *record) {
    const json_t *status = pb_Field(record, "exit_status");
    return status ? (pb_Status)json_integer_value(status) : PB_RUN_FAILED;
}

bool pb_FailAsRecord(const json_t *record, const char *preface, pb_Error *error) {
    return pb_Fail(error, pb_ExitStatus(record), "%s%s", preface, pb_TextField(record, "reason"));
}

char *pb_RecordLine(const json_t *record) {
    char *text = json_dumps(record, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    char *line;
    if (!text || asprintf(&line, "%s\n", text) < 0)
        line = nullptr;
    free(text);
    return line;
}

void pb_PrintJson(const json_t *value) {
    char *line = pb_RecordLine(value);
    fputs(line ? line : "", stdout);
    fflush(stdout);
    free(line);
}
