#include "results.h"

#include "command.h"
#include "support/files.h"
#include "support/record.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* `cat` joins a file's half-written last line to the next file's first record. */
static json_t *parse_line(const char *line, bool *is_cut) {
    json_t *record = json_loads(line, 0, nullptr);
    *is_cut = !record && line[0] == '{';
    for (const char *rest = line; !record && (rest = strstr(rest + 1, "{\"schema\""));)
        record = json_loads(rest, 0, nullptr);
    return record;
}

static bool read_line(const char *path, int number, const char *line, RecordHandler *handle,
                      void *context, pb_Error *error) {
    bool is_cut;
    json_auto_t *record = parse_line(line, &is_cut);
    if (is_cut)
        warn("%s:%d: passing over a record that was cut short or damaged", path, number);
    if (is_cut && !record)
        return true;
    double schema = pb_NumberField(record, "schema");
    if (schema > PB_SCHEMA)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s:%d has schema %g, but this parboil reads up to %d; use a newer parboil",
                       path, number, schema, PB_SCHEMA);
    if (schema != PB_SCHEMA || !pb_Field(record, "benchmark") || !pb_Field(record, "status"))
        return pb_Fail(
            error, PB_BAD_INPUT,
            "%s:%d is not a record; a results file is what `batch -o` or `run --json` writes", path,
            number);
    handle(record, context);
    return true;
}

bool read_results(const char *path, RecordHandler *handle, void *context, pb_Error *error) {
    char *text = pb_ReadText(path, error);
    bool ok = text != nullptr;
    int number = 0;
    for (char *rest = text, *line; ok && (line = strsep(&rest, "\n"));) {
        number++;
        line += strspn(line, " \t\r");
        ok = !line[0] || read_line(path, number, line, handle, context, error);
    }
    free(text);
    return ok;
}

/* By its first character that is no space or byte-order mark, so a cut first record passes. */
static bool holds_other_data(int file) {
    char start[64] = "";
    ssize_t size = lseek(file, 0, SEEK_END) > 0 ? pread(file, start, sizeof start - 1, 0) : 0;
    ssize_t first = (ssize_t)strspn(start, " \t\r\n\xef\xbb\xbf");
    return first < size && start[first] != '{';
}

bool open_results(Results *results, const char *path, pb_Error *error) {
    *results = (Results){};
    if (!path)
        return true;
    int file = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return pb_Fail(error, PB_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    *results = (Results){path, file};
    if (holds_other_data(file))
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s is no results file, and records would spoil it; give -o another", path);
    signal(SIGXFSZ, SIG_IGN); /* So that a size limit is reported as a full disk is. */
    return true;
}

static bool write_all(int file, const char *text) {
    for (ssize_t count; *text; text += count)
        if ((count = write(file, text, strlen(text))) < 0)
            return false;
    return true;
}

static bool ends_within_line(int file) {
    char last;
    return pread(file, &last, 1, lseek(file, 0, SEEK_END) - 1) == 1 && last != '\n';
}

/* The lock lets the shards of a batch share one file. */
bool append_result(const Results *results, const json_t *record, pb_Error *error) {
    if (!results->path)
        return true;
    int file = results->file;
    char *line = pb_RecordLine(record);
    flock(file, LOCK_EX);
    bool ok = write_all(file, ends_within_line(file) ? "\n" : "") && write_all(file, line) &&
              (fdatasync(file) == 0 || errno == EINVAL);
    if (!ok) {
        pb_SetError(error, PB_BAD_INPUT,
                    "cannot write %s: %s; the record above is not in it, and the earlier ones are",
                    results->path, strerror(errno));
        fputs(line, stderr);
    }
    flock(file, LOCK_UN);
    free(line);
    return ok;
}

void close_results(Results *results) {
    if (results->path)
        close(results->file);
}

pb_Word digest_field(const json_t *record, const char *name) {
    char *dump = json_dumps(pb_Field(record, name), JSON_SORT_KEYS);
    const char *text = dump ? dump : "{}";
    pb_Word digest;
    pb_Print(digest.text, "%016" PRIx64, pb_Digest(0, text, strlen(text)));
    free(dump);
    return digest;
}

Phrase problem_key(const json_t *record) {
    Phrase key;
    pb_Print(key.text, "%s\n%s\n%s", pb_TextField(record, "benchmark"),
             pb_TextField(record, pb_Field(record, "input_digest") ? "input_digest" : "dataset"),
             digest_field(record, "options").text);
    return key;
}
