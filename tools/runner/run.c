#include "lib/jobs.h"
#include "lib/python.h"
#include "support/files.h"
#include "support/record.h"

#include <strings.h>
#include <sys/stat.h>

/* The ending keeps a slip from replacing one of the case's files, or a photograph. */
static bool check_picture(const char *picture, const Arguments *arguments, pb_Error *error) {
    const char *ending = strrchr(picture, '.');
    if (!ending || strcasecmp(ending, ".png") != 0)
        return pb_Fail(error, PB_BAD_USAGE, "--picture writes a PNG, so end %s in .png", picture);
    const char *output = option(arguments, "output");
    bool is_output = pb_IsSameFile(picture, output);
    if (is_output || pb_IsSameFile(picture, option(arguments, "trace")))
        return pb_Fail(error, PB_BAD_USAGE, "%s and --picture both name %s; give each its own file",
                       is_output ? "-o" : "--trace", picture);
    struct stat status;
    if (output && stat(output, &status) == 0 && !S_ISREG(status.st_mode))
        return pb_Fail(error, PB_BAD_USAGE,
                       "--picture is drawn from the output, but %s cannot be read back; give -o an "
                       "ordinary file, or leave it out",
                       output);
    pb_Draft trial;
    bool writable = pb_OpenDraft(picture, &trial, error);
    pb_DiscardDraft(&trial);
    return writable;
}

/* A picture is drawn from the output file, so there must be one. */
static bool ensure_output(Job *job, pb_Error *error) {
    if (json_object_get(job->options, "output"))
        return true;
    const char *scratch = scratch_folder(error);
    if (scratch)
        set_text(job->options, "output", make_path("%s/output", scratch).text);
    return scratch != nullptr;
}

/* Keeps a file's name from passing for an option. */
static Path as_operand(const char *path) {
    return make_path("%s%s", path[0] == '-' ? "./" : "", path);
}

static bool draw(const Job *job, const char *picture, pb_Error *error) {
    json_auto_t *words =
        NEW_WORDS("picture", job->benchmark, as_operand(pb_TextField(job->options, "output")).text,
                  as_operand(picture).text);
    if (job->dataset->folder.text[0])
        ADD_WORDS(words, "--dataset", job->dataset->folder.text);
    return call_python(words, error);
}

static bool run_task(Task *task, const Arguments *arguments, pb_Error *error) {
    const char *picture = option(arguments, "picture");
    bool as_json = option(arguments, "json") != nullptr;
    if (!positive_option(arguments, "timeout", &task->job.timeout, error) ||
        (picture &&
         !(check_picture(picture, arguments, error) && ensure_output(&task->job, error))))
        return false;

    json_auto_t *record = nullptr;
    if (!run_case(&task->site, task->job, as_json ? stderr : stdout, &record, error) &&
        error->status == PB_INTERRUPTED)
        return false;
    pb_Status status = pb_ExitStatus(record);
    /* The picture's name may be a link to a file that the run has only now made. */
    bool drawn = !picture || status != PB_DONE ||
                 (check_picture(picture, arguments, error) && draw(&task->job, picture, error));
    pb_PrintRecord(record, as_json, option(arguments, "verbose") != nullptr);
    return drawn && end_with(status, error);
}

static bool run(const Arguments *arguments, pb_Error *error) {
    Task task;
    bool ok = open_task(&task, case_names(arguments), arguments, error) &&
              run_task(&task, arguments, error);
    close_task(&task);
    return ok;
}

static const Option options[] = {
    {"picture", "FILE.png", "Draw the result", 0, false},
    {},
};

const Command run_command = {
    .name = "run",
    .operands = CASE_OPERANDS,
    .least = 3,
    .most = 4,
    .summary = "Run, verify and time one case",
    .options = options,
    .shared = HOST_OPTIONS CASE_OPTIONS "output verbose json trace timeout",
    .benchmark_options = true,
    .run = run,
};
