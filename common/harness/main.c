/* Every benchmark's `main`. A program with its own never links this file. */
#include "harness/describe.h"
#include "harness/jobs.h"
#include "support/files.h"
#include "support/record.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    pb_Job *job;
} jobs[] = {
    {"check", pb_CheckJob},   {"describe", pb_DescribeJob}, {"devices", pb_DevicesJob},
    {"export", pb_ExportJob}, {"peak", pb_PeakJob},         {"serve", pb_ServeJob},
    {"tune", pb_TuneJob},

};

static pb_Job *find_job(const char *name) {
    for (size_t index = 0; name && index < PB_COUNT(jobs); index++)
        if (strcmp(jobs[index].name, name) == 0)
            return jobs[index].job;
    return pb_RunJob;
}

/* Files being written have no name yet, so there is nothing to tidy. */
static void stop(int) {
    _exit(PB_INTERRUPTED);
}

static pb_Status refuse_run(const pb_Request *request, const pb_Error *error) {
    json_t *record = pb_RecordRequest(request);
    pb_FailRecord(record, error);
    pb_ShowOutcome(request, record);
    json_decref(record);
    return error->status;
}

/* Left free, PoCL's threads often wake on one core, which doubles short times and halves the
 * measured limits. It pins them to cores 0, 1, 2..., and aborts where it cannot. So ask only if all
 * the cores are ours, and it has one thread for each. */
static void pin_pocl_threads() {
    if (getenv("POCL_MAX_PTHREAD_COUNT") || getenv("POCL_CPU_MAX_CU_COUNT"))
        return;
    cpu_set_t ours;
    if (sched_getaffinity(0, sizeof ours, &ours) == 0 &&
        CPU_COUNT(&ours) == sysconf(_SC_NPROCESSORS_ONLN))
        setenv("POCL_AFFINITY", "1", false);
}

int main(int argc, char **argv) {
    pin_pocl_threads();
    signal(SIGINT, stop);
    pb_Job *job = find_job(argv[1]);
    json_t *arguments = json_array();
    for (int index = job == pb_RunJob ? 1 : 2; index < argc; index++)
        json_array_append_new(arguments, json_string_nocheck(argv[index]));

    pb_Request request;
    pb_Error error;
    pb_Status status;
    if (pb_ReadRequest(arguments, &request, &error) || job == pb_DescribeJob)
        status = (request.help ? pb_HelpJob : job)(&request, arguments);
    else
        status = job == pb_RunJob ? refuse_run(&request, &error) : pb_Complain(&error);
    pb_FreeRequest(&request);
    json_decref(arguments);

    if (!pb_FlushOutput(&error) && status == PB_DONE)
        status = pb_Complain(&error);
    return (int)status;
}
