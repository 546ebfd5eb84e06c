/* `check`: each version against the reference, on random and worst-case input. */
#include "harness/check/check.h"

#include "harness/jobs.h"
#include "harness/settings.h"
#include "support/record.h"

#include <stdlib.h>

enum { DEFAULT_CASES = 60 };

typedef struct {
    int passed, skipped;
    json_t *skip, *failure; /* The records of the first of each. */
} Tally;

/* Kernels and settings suit one version, so they imply the one that a run would use. */
static const char *wanted_version(const pb_Request *request) {
    if (request->version || !(pb_BringsKernels(request) || pb_GivenSettings(request)))
        return request->version;
    return PB_DEFAULT_VERSION;
}

static bool is_wanted(const pb_Request *request, const pb_Version *version) {
    const char *name = wanted_version(request);
    return !name || strcmp(name, version->name) == 0;
}

static pb_Trial plainest_trial() {
    return (pb_Trial){.width = pb_benchmark.trial_width, .height = pb_benchmark.trial_height};
}

/* Finds what is wrong with the command line or the machine, and so is no fault of a version's. */
static bool prepare(pb_Checker *checker, pb_Error *error) {
    pb_Trial trial = plainest_trial();
    json_t *plan = pb_PlanTrial(checker, &trial);
    pb_Print(checker->source.text, "%s", pb_TextField(plan, "source"));
    bool sound = pb_ExitStatus(plan) == PB_SKIPPED || pb_FailAsRecord(plan, "", error);
    json_decref(plan);
    return sound;
}

static json_t *explain_failure(const pb_Checker *checker, pb_Trial *trial, json_t *record) {
    record = pb_ShrinkTrial(checker, trial, record);
    bool hangs = pb_HasStatus(record, "timeout");
    char *command = pb_TrialCommand(checker, trial, hangs);
    json_t *text = pb_JsonText(command);
    json_object_set_new(record, "reason",
                        json_sprintf("%s\n%s", pb_TextField(record, "reason"),
                                     text ? json_string_value(text) : ""));
    json_decref(text);
    free(command);
    return record;
}

/* It stops at the first failure: the trials that follow would mostly find the same fault. */
static Tally run_trials(const pb_Checker *checker) {
    const pb_Request *request = checker->request;
    int cases = request->cases ? (int)request->cases : DEFAULT_CASES;
    Tally tally = {};
    pb_Trial trial = plainest_trial();
    for (int index = 0; index < cases && !tally.failure; index++) {
        pb_DrawTrial(checker, index, &trial);
        json_t *record = pb_RunTrial(checker, &trial);
        pb_Status status = pb_ExitStatus(record);
        if (status == PB_DONE)
            tally.passed++;
        else if (status != PB_SKIPPED)
            tally.failure = json_incref(record = explain_failure(checker, &trial, record));
        else if (tally.skipped++ == 0)
            tally.skip = json_incref(record);
        if (request->json || request->announce)
            pb_PrintJson(record);
        json_decref(record);
    }
    return tally;
}

static void print_indented(const char *text) {
    char *copy = strdup(text);
    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        fputs("    ", stdout);
        pb_PrintPlain(stdout, line);
        putchar('\n');
    }
    free(copy);
}

static void print_tally(const pb_Version *version, const Tally *tally) {
    printf("%-15s %-16s %4d passed", pb_benchmark.name, version->name, tally->passed);
    if (tally->skipped)
        printf(", %d skipped", tally->skipped);
    if (tally->failure)
        printf(", then FAILED (%s)", pb_TextField(tally->failure, "status"));
    putchar('\n');
    if (tally->failure || tally->skip)
        print_indented(pb_TextField(tally->failure ? tally->failure : tally->skip, "reason"));
    fflush(stdout);
}

/* A failure outweighs a pass, which outweighs a skip. */
static pb_Status check_version(const pb_Checker *checker, pb_Status so_far) {
    Tally tally = run_trials(checker);
    if (checker->request->announce || !checker->request->json)
        print_tally(checker->version, &tally);
    pb_Status status = tally.failure  ? pb_ExitStatus(tally.failure)
                       : tally.passed ? PB_DONE
                                      : so_far;
    json_decref(tally.skip);
    json_decref(tally.failure);
    return so_far == PB_DONE || so_far == PB_SKIPPED ? status : so_far;
}

static bool refuse_misuse(const pb_Request *request, pb_Error *error) {
    if (request->dataset || request->parameters->inpFiles[0] || request->parameters->outFile ||
        request->no_check)
        return pb_Fail(error, PB_BAD_USAGE,
                       "check makes its own input and verifies all of it, so it takes none of "
                       "--dataset, -i, -o and -C");
    const char *path = request->kernel ? request->kernel : request->binary;
    pb_File file = {};
    if (path && !pb_MapFile(path, &file, error))
        return false;
    pb_UnmapFile(&file);
    return !wanted_version(request) || pb_FindVersion(wanted_version(request), error);
}

/* Every version is prepared before any is run, so that a mistyped option costs no wait. */
static bool check_versions(pb_Checker checker, pb_Status *status, pb_Error *error) {
    const pb_Version *first = pb_benchmark.versions, *end = first + pb_benchmark.version_count;
    for (checker.version = first; checker.version < end; checker.version++)
        if (is_wanted(checker.request, checker.version) && !prepare(&checker, error))
            return false;
    for (checker.version = first; checker.version < end; checker.version++) {
        if (!is_wanted(checker.request, checker.version))
            continue;
        if (!prepare(&checker, error))
            return false;
        *status = check_version(&checker, *status);
    }
    return true;
}

pb_Status pb_CheckJob(const pb_Request *request, json_t *arguments) {
    pb_Error error;
    pb_Worker worker = {};
    pb_Checker checker = {request, arguments, .worker = &worker};
    pb_Status status = PB_SKIPPED;
    bool sound = refuse_misuse(request, &error) && check_versions(checker, &status, &error);
    if (!pb_StopWorker(&worker) && sound && status == PB_DONE)
        sound =
            pb_Fail(&error, PB_RUN_FAILED, "the process that ran the cases did not end cleanly");
    if (sound && status == PB_SKIPPED)
        sound = pb_Fail(&error, PB_SKIPPED, "nothing was checked: every case was skipped");
    return sound ? status : pb_Complain(&error);
}
