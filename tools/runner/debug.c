#include "lib/jobs.h"

static bool run_debugger(const json_t *command, pb_Error *error) {
    int status;
    leave_interrupts_to_children();
    if (run_process(command, (Streams){}, &status, error))
        return end_with(status == 0 ? PB_DONE : PB_RUN_FAILED, error);
    return error->status != PB_INTERRUPTED &&
           pb_Fail(error, PB_NO_DEBUGGER, "%s; on Debian or Ubuntu, run: sudo apt-get install gdb",
                   error->message);
}

static bool debug(const Arguments *arguments, pb_Error *error) {
    json_auto_t *command = NEW_WORDS("gdb", "-q", "--args");
    Names names = case_names(arguments);
    Task task;
    bool ok = open_task(&task, names, arguments, error);
    task.job.unprofiled = true;
    ok = ok && check_version(names.benchmark, names.version, error) &&
         add_command_line(&task.site, command, &task.job, error) && run_debugger(command, error);
    close_task(&task);
    return ok;
}

/* A time-out would move the case into a child process, out of the debugger's sight. */
const Command debug_command = {
    .name = "debug",
    .operands = CASE_OPERANDS,
    .least = 3,
    .most = 4,
    .summary = "Run one case in gdb",
    .shared = CASE_OPTIONS "output verbose json trace",
    .benchmark_options = true,
    .run = debug,
};
