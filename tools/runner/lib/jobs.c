#include "jobs.h"

#include "support/record.h"

/* Of the benchmarks, one that has been built before is the quickest to bring up to date. */
static const char *any_benchmark(const char *platform) {
    static Path chosen;
    json_auto_t *benchmarks = list_benchmarks();
    const char *benchmark;
    FOR_EACH_WORD(benchmark, benchmarks) {
        if (!chosen.text[0] || !path_exists(executable_path(chosen.text, platform).text))
            chosen = make_path("%s", benchmark);
    }
    return chosen.text;
}

Names case_names(const Arguments *arguments) {
    return (Names){nullptr, operand(arguments, 0), operand(arguments, 1), operand(arguments, 2),
                   operand(arguments, 3)};
}

bool open_task(Task *task, Names names, const Arguments *arguments, pb_Error *error) {
    Job *job = &task->job;
    *job = (Job){.name = names.job, .version = names.version, .options = passed_options(arguments)};
    if (!open_site(&task->site, option(arguments, "host"), names.platform, arguments, error))
        return false;
    if (json_array_size(json_object_get(arguments->options, "host")) > 1)
        return pb_Fail(error, PB_BAD_USAGE, "%s takes one --host; batch takes several",
                       arguments->command->name);
    if ((names.version && option(arguments, "impl")) || option(arguments, "dataset"))
        return pb_Fail(error, PB_BAD_USAGE,
                       "--impl and --dataset are for the executables; usage: parboil %s %s",
                       arguments->command->name, arguments->command->operands);
    const char *platform = task->site.platform.text;
    job->benchmark = names.benchmark ? names.benchmark : any_benchmark(platform);
    job->dataset = names.dataset ? &task->dataset : nullptr;
    return build_executable(job->benchmark, platform, error) &&
           (!names.dataset || find_dataset(job->benchmark, names.dataset,
                                           !option(arguments, "no-cache"), &task->dataset, error));
}

void close_task(Task *task) {
    json_decref(task->job.options);
    close_site(&task->site);
}

bool perform_task(Names names, const Arguments *arguments, pb_Error *error) {
    Task task;
    Outcome outcome;
    bool ok = open_task(&task, names, arguments, error) &&
              launch(&task.site, &task.job, &outcome, error) &&
              check_outcome(&task.site, &task.job, &outcome, error);
    close_task(&task);
    return ok;
}

static void keep_answer(const char *line, void *context) {
    json_t **answer = context;
    if (!*answer)
        *answer = json_loads(line, 0, nullptr);
}

json_t *ask(Site *site, Job job, pb_Error *error) {
    json_auto_t *answer = nullptr;
    job.unprofiled = job.keeps_errors = true;
    job.handle = keep_answer;
    job.context = (void *)&answer;
    Outcome outcome;
    if (!launch(site, &job, &outcome, error) || !check_outcome(site, &job, &outcome, error))
        return nullptr;
    if (!answer)
        pb_SetError(error, PB_RUN_FAILED, "`%s %s` printed no JSON", job.benchmark, job.name);
    return json_incref(answer);
}

json_t *describe_benchmark(const char *benchmark, pb_Error *error) {
    Site here = {.platform = {"default"}};
    return build_executable(benchmark, here.platform.text, error)
               ? ask(&here, (Job){.benchmark = benchmark, .name = "describe"}, error)
               : nullptr;
}

json_t *names_in(const json_t *description, const char *list) {
    json_t *names = json_array(), *item;
    size_t index;
    json_array_foreach(pb_Field(description, list), index, item) {
        ADD_WORDS(names, pb_TextField(item, "name"));
    }
    return names;
}

bool check_version(const char *benchmark, const char *version, pb_Error *error) {
    json_auto_t *description = describe_benchmark(benchmark, error);
    json_auto_t *versions = names_in(description, "versions");
    return description &&
           (has_word(versions, version) ||
            pb_Fail(error, PB_UNKNOWN_VERSION, "%s has no version \"%s\"; it has: %s", benchmark,
                    version, join_words(versions).text));
}

/* Phones all call themselves "localhost", so a host goes by the name that the user gave it. */
static json_t *name_host(const Site *site, json_t *record) {
    if (site->is_remote)
        json_object_set_new(record, "host", pb_JsonText(site->remote.host));
    return record;
}

/* A kernel or a driver may have printed text with no newline just before. */
json_t *parse_record(const Site *site, const char *line) {
    const char *start = strstr(line, "{\"schema\":");
    return start ? name_host(site, json_loads(start, 0, nullptr)) : nullptr;
}

typedef struct {
    const Site *site;
    FILE *others;
    json_t *record;
} Listener;

static void keep_last_record(const char *line, void *context) {
    Listener *listener = context;
    json_t *record = parse_record(listener->site, line);
    if (record) {
        json_decref(listener->record);
        listener->record = record;
    } else {
        fprintf(listener->others, "%s\n", line);
    }
}

/* A record stands only if its process, and any emulator around it, ended as the record says. */
static void reconcile(const Site *site, const Job *job, const Outcome *outcome, bool was_printed,
                      json_t *record) {
    if (outcome->timed_out) {
        pb_TimeOutRecord(record, job->timeout);
        return;
    }
    if (was_printed &&
        (outcome->status == PB_DONE || outcome->status == (int)pb_ExitStatus(record)))
        return;
    pb_Error error;
    if (check_outcome(site, job, outcome, &error))
        pb_SetError(&error, PB_RUN_FAILED, "ended without printing a record");
    else if (!error.message[0])
        pb_SetError(&error, error.status, "ended with status %d", outcome->status);
    if (was_printed)
        error.status = PB_RUN_FAILED;
    pb_FailRecord(record, &error);
}

bool run_case(Site *site, Job job, FILE *others, json_t **record, pb_Error *error) {
    Listener listener = {site, others, nullptr};
    job.announces = true;
    job.handle = keep_last_record;
    job.context = &listener;
    Outcome outcome;
    bool launched = launch(site, &job, &outcome, error);
    *record = listener.record;
    if (!*record)
        *record = name_host(site, pb_NewRecord(job.benchmark, job.version, job.dataset->name.text));
    if (launched)
        reconcile(site, &job, &outcome, listener.record != nullptr, *record);
    else
        pb_FailRecord(*record, error);
    return launched;
}
