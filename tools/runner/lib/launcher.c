#include "launcher.h"

#include "support/files.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Every job runs under this script, whose standard input is a pipe from the runner. However the
 * runner ends, that pipe closes, on the far side of ssh too, and the job's group is killed. */
static const char lifeline_script[] =
    "exec 3<&0\n"
    "\"$@\" </dev/null 3<&- & job=$!\n"
    "{ read -r _; kill -KILL -$$ $job; } <&3 >/dev/null 2>&1 & guard=$!\n"
    "wait $job 2>/dev/null; status=$?\n"
    "kill $guard; wait $guard 2>/dev/null; exit $status";

/* The executable keeps its own time-out. Ours is for one that is too stuck to, or never starts. */
static const double GRACE_SECONDS = 2;

#define INPUT_FILE_OPTIONS "kernel binary"
#define OUTPUT_FILE_OPTIONS "output trace"

bool open_site(Site *site, const char *host, const char *platform, const Arguments *arguments,
               pb_Error *error) {
    *site = (Site){.environment = json_object_get(arguments->options, "remote-env")};
    Path name = make_path("%s", host ? host : "local");
    char *colon = strrchr(name.text, ':');
    if (colon) {
        *colon = '\0';
        platform = colon + 1;
    }
    pb_Print(site->platform.text, "%s", platform ? platform : "default");
    if (!name.text[0] || name.text[0] == '-')
        return pb_Fail(error, PB_BAD_USAGE, "--host takes NAME[:PLATFORM], not \"%s\"", host);
    const char *variable;
    FOR_EACH_WORD(variable, site->environment) {
        if (!strchr(variable, '=') || strchr("=-", variable[0]))
            return pb_Fail(error, PB_BAD_USAGE, "--remote-env takes NAME=VALUE, not \"%s\"",
                           variable);
    }
    site->is_remote = strcmp(name.text, "local") != 0;
    return check_platform(site->platform.text, error) &&
           (!site->is_remote ||
            remote_open(&site->remote, name.text, option(arguments, "remote-dir"), error));
}

void close_site(Site *site) {
    if (site->is_remote)
        remote_close(&site->remote);
}

/* Adds an option, if any, and the path at which the site finds a file. */
static bool add_input(Site *site, json_t *words, const char *flag, const char *path,
                      pb_Error *error) {
    path = site->is_remote ? send_file(&site->remote, path, error) : path;
    ADD_WORDS(words, flag);
    ADD_WORDS(words, path);
    return path != nullptr;
}

static bool add_dataset(Site *site, json_t *words, const Dataset *dataset, pb_Error *error) {
    const char *source = dataset->folder.text;
    if (!source[0])
        source = dataset->name.text;
    else if (site->is_remote && !(source = send_dataset(&site->remote, source, error)))
        return false;
    ADD_WORDS(words, "--dataset", source, "--dataset-name", dataset->name.text);
    return !dataset->golden.text[0] ||
           add_input(site, words, "--golden", dataset->golden.text, error);
}

static Path output_there(const Site *site, const char *option_name) {
    return make_path("%s/%s", site->remote.scratch.text, option_name);
}

static bool add_options(Site *site, json_t *words, json_t *options, pb_Error *error) {
    const char *name;
    json_t *value;
    json_object_foreach(options, name, value) {
        Path flag = strcmp(name, "output") == 0 ? make_path("-o") : make_path("--%s", name);
        if (site->is_remote && pb_FindWord(OUTPUT_FILE_OPTIONS, name) >= 0)
            ADD_WORDS(words, flag.text, output_there(site, name).text);
        else if (pb_FindWord(INPUT_FILE_OPTIONS, name) < 0)
            ADD_WORDS(words, flag.text, json_string_value(value));
        else if (!add_input(site, words, flag.text, json_string_value(value), error))
            return false;
    }
    return true;
}

/* build/PLATFORM/launcher has two lines: what goes before the executable, and options for it. */
static bool read_platform_launcher(const Site *site, json_t *before, json_t *options,
                                   pb_Error *error) {
    char *text = pb_ReadText(in_root("build/%s/launcher", site->platform.text).text, error);
    if (!text)
        return false;
    char *rest = text;
    bool closed = pb_SplitArguments(strsep(&rest, "\n"), before) &&
                  pb_SplitArguments(rest ? rest : "", options);
    free(text);
    return closed || pb_Fail(error, PB_BAD_INPUT, "the LAUNCHER of %s leaves a quote open",
                             site->platform.text);
}

/* Adds the executable and all that goes before it. A host needs no emulator. */
static bool add_program(Site *site, json_t *words, const Job *job, pb_Error *error) {
    if (site->is_remote && site->environment)
        json_array_extend(ADD_WORDS(words, "env"), (json_t *)site->environment);
    const char *profiler = job->unprofiled ? nullptr : getenv("PROFILER");
    if (profiler && !pb_SplitArguments(profiler, words))
        return pb_Fail(error, PB_BAD_USAGE, "PROFILER leaves a quote open: %s", profiler);

    json_auto_t *options = json_array();
    if (!(site->is_remote ? remote_connect(&site->remote, error)
                          : read_platform_launcher(site, words, options, error)) ||
        !add_input(site, words, nullptr, executable_path(job->benchmark, site->platform.text).text,
                   error))
        return false;
    json_array_extend(ADD_WORDS(words, job->name), options);
    return true;
}

bool add_command_line(Site *site, json_t *words, const Job *job, pb_Error *error) {
    if (!add_program(site, words, job, error))
        return false;
    if (job->version)
        ADD_WORDS(words, "--impl", job->version);
    if (job->announces)
        ADD_WORDS(words, "--announce");
    return (!job->dataset || add_dataset(site, words, job->dataset, error)) &&
           add_options(site, words, job->options, error);
}

static bool fetch_outputs(const Site *site, const Job *job, pb_Error *error) {
    for (int i = 0; i < pb_CountWords(OUTPUT_FILE_OPTIONS); i++) {
        pb_Word name = pb_WordAt(OUTPUT_FILE_OPTIONS, i);
        const char *here = json_string_value(json_object_get(job->options, name.text));
        if (here && !fetch(&site->remote, output_there(site, name.text).text, here, error))
            return false;
    }
    return true;
}

bool launch(Site *site, const Job *job, Outcome *outcome, pb_Error *error) {
    json_auto_t *words = NEW_WORDS("sh", "-c", lifeline_script, "parboil");
    if (!check_not_interrupted(error) || !add_command_line(site, words, job, error))
        return false;
    json_auto_t *command =
        site->is_remote ? remote_command(&site->remote, words) : json_incref(words);
    Streams streams = {NEW_PIPE, job->handle ? NEW_PIPE : SAME_STREAM,
                       job->keeps_errors ? open_log() : SAME_STREAM, .own_group = true};
    double timeout = job->timeout > 0 ? job->timeout + GRACE_SECONDS : 0;
    Process process;
    bool ok = start_process(command, streams, &process, error) &&
              finish_process(&process, timeout, job->handle, job->context, error);
    *outcome = (Outcome){process.status, process.timed_out,
                         job->keeps_errors ? read_log(streams.errors) : (Phrase){""}};
    if (!ok || !site->is_remote || outcome->timed_out)
        return ok;
    if (outcome->status == SSH_FAILED)
        return pb_Fail(error, PB_RUN_FAILED, "lost the connection to %s%s%s", site->remote.host,
                       outcome->errors.text[0] ? ": " : "", outcome->errors.text);
    return fetch_outputs(site, job, error);
}

static bool is_executable_status(int status) {
    return (status >= PB_RUN_FAILED && status <= PB_INTERRUPTED) || status == PB_BAD_USAGE ||
           status == PB_BAD_INPUT || status == PB_SKIPPED;
}

bool check_outcome(const Site *site, const Job *job, const Outcome *outcome, pb_Error *error) {
    enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, SIGNALLED = 128 };
    int status = outcome->status;
    const char *errors = outcome->errors.text, *colon = errors[0] ? ": " : "";
    if (outcome->timed_out)
        return pb_Fail(error, PB_RUN_FAILED, "%s gave no answer in %g s", job->benchmark,
                       job->timeout);
    if (status == PB_DONE)
        return true;
    if (is_executable_status(status))
        return pb_Fail(error, (pb_Status)status, "%s", errors);
    if (status > SIGNALLED && status < SIGNALLED + NSIG)
        return pb_Fail(error, PB_RUN_FAILED, "killed by signal %d (%s)%s%s", status - SIGNALLED,
                       strsignal(status - SIGNALLED), colon, errors);
    if (status != CANNOT_EXECUTE && status != NOT_FOUND)
        return pb_Fail(error, PB_RUN_FAILED, "ended with status %d%s%s", status, colon, errors);
    return pb_Fail(error, PB_RUN_FAILED, "could not be started%s%s; %s", colon, errors,
                   site->is_remote
                       ? "the host needs libOpenCL.so.1, and --host NAME:PLATFORM for another CPU"
                       : "check $PROFILER, or run `make setup` for this PLATFORM");
}
