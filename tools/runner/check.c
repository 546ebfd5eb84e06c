#include "lib/jobs.h"
#include "lib/results.h"
#include "support/record.h"

typedef struct {
    const Arguments *arguments;
    const Site *site;
    Results results;
    pb_Error write_error;
} Checker;

/* The job prints records for us, and its finished report for people. */
static void sort_line(const char *line, void *context) {
    Checker *checker = context;
    bool as_json = option(checker->arguments, "json") != nullptr;
    json_auto_t *record = parse_record(checker->site, line);
    if (!record)
        fprintf(as_json ? stderr : stdout, "%s\n", line);
    else if (checker->write_error.status == PB_DONE)
        append_result(&checker->results, record, &checker->write_error);
    if (record && as_json)
        pb_PrintJson(record);
    fflush(stdout);
}

static bool check_one(Checker *checker, Names names, pb_Error *error) {
    Task task;
    Outcome outcome;
    bool ok = open_task(&task, names, checker->arguments, error);
    checker->site = &task.site;
    task.job.announces = true;
    task.job.handle = sort_line;
    task.job.context = checker;
    ok = ok && launch(&task.site, &task.job, &outcome, error) &&
         check_outcome(&task.site, &task.job, &outcome, error);
    close_task(&task);
    checker->site = nullptr;
    return ok;
}

static bool check_each(Checker *checker, const json_t *benchmarks, Names names, pb_Error *error) {
    pb_Status status = PB_SKIPPED;
    const char *benchmark;
    FOR_EACH_WORD(benchmark, benchmarks) {
        names.benchmark = benchmark;
        bool passed = check_one(checker, names, error);
        if (checker->write_error.status != PB_DONE)
            return pb_Fail(error, PB_BAD_INPUT, "%s", checker->write_error.message);
        if (!passed && (error->status == PB_INTERRUPTED || error->status == PB_BAD_USAGE))
            return false;
        if (!passed && error->message[0])
            warn("%s: %s", benchmark, error->message);
        status = combine_statuses(status, passed ? PB_DONE : error->status);
    }
    return end_with(status, error);
}

static bool check(const Arguments *arguments, pb_Error *error) {
    /* Whichever operand comes last may be the platform. */
    json_auto_t *platforms = list_platforms();
    size_t count = json_array_size(arguments->operands);
    Names names = {.job = "check"};
    if (count == 3 || (count > 0 && has_word(platforms, operand(arguments, count - 1))))
        names.platform = operand(arguments, --count);
    names.version = count > 1 ? operand(arguments, 1) : nullptr;
    json_auto_t *benchmarks = count > 0 ? NEW_WORDS(operand(arguments, 0)) : list_benchmarks();

    Checker checker = {.arguments = arguments};
    bool ok = open_results(&checker.results, option(arguments, "output"), error) &&
              check_each(&checker, benchmarks, names, error);
    close_results(&checker.results);
    return ok;
}

static const Option options[] = {
    {"cases", "N", "How many cases each version gets", 0, true},
    {"max-work", "N", "The most operations in a case, for simulators", 0, true},
    {"output", "FILE", "Append each case's record", 'o', false},
    {"json", nullptr, "Print each case's record alone", 0, false},
    {},
};

const Command check_command = {
    .name = "check",
    .operands = "[BENCHMARK [VERSION]] [PLATFORM]",
    .most = 3,
    .summary = "Test every version on random and worst-case input",
    .options = options,
    .shared = HOST_OPTIONS DEVICE_OPTIONS KERNEL_OPTIONS "seed timeout settings guard label",
    .benchmark_options = true,
    .run = check,
};
