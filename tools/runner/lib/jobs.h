/* What commands ask of the executables. */
#ifndef RUNNER_JOBS_H
#define RUNNER_JOBS_H

#include "launcher.h"

/* One job at one site, as most commands need. */
typedef struct {
    Site site;
    Dataset dataset;
    Job job;
} Task;

/* The operands that say what a task is. All may be null; with no benchmark, any will do. */
typedef struct {
    const char *job, *benchmark, *version, *dataset, *platform;
} Names;

#define CASE_OPERANDS "BENCHMARK VERSION DATASET [PLATFORM]"
Names case_names(const Arguments *arguments);

/* Builds the executable and finds the dataset. A task is closed even if this fails. */
bool open_task(Task *task, Names names, const Arguments *arguments, pb_Error *error);
void close_task(Task *task);

/* Runs a task whose executable speaks for itself. */
bool perform_task(Names names, const Arguments *arguments, pb_Error *error);

/* The JSON that a job prints, or null. */
json_t *ask(Site *site, Job job, pb_Error *error);

/* Builds a benchmark for this machine, and gives what its `describe` job prints; or null. */
json_t *describe_benchmark(const char *benchmark, pb_Error *error);
json_t *names_in(const json_t *description, const char *list);
bool check_version(const char *benchmark, const char *version, pb_Error *error);

/* The record that a line of an executable's output holds, or null. */
json_t *parse_record(const Site *site, const char *line);

/* Runs one case, and copies lines other than records to `others`. There is always a record,
 * whatever became of the process. This fails if the case had no chance to end, and the record says
 * so too. */
bool run_case(Site *site, Job job, FILE *others, json_t **record, pb_Error *error);

#endif
