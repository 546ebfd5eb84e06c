/* Launching an execution's kernels, and reading both clocks. */
#include "opencl/execution.h"

#include "opencl/calls.h"
#include "support/trace.h"

#include <parboil.h>

/* Events cost time, so in a burst only the first and the last round have them. */
typedef struct {
    cl_event first[PB_MAX_LAUNCHES], last[PB_MAX_LAUNCHES];
} Events;

typedef struct {
    cl_ulong queued, start, end;
} Stamps;

static bool launch_all(const pb_Execution *execution, cl_event *events, pb_Error *error) {
    for (int index = 0; index < execution->plan->launch_count; index++) {
        const pb_Dispatch *dispatch = &execution->dispatches[index];
        if (!pb_Call(error, clEnqueueNDRangeKernel, execution->queue->commands, dispatch->kernel,
                     dispatch->dimensions, nullptr, dispatch->global,
                     dispatch->local[0] ? dispatch->local : nullptr, 0, nullptr,
                     events ? &events[index] : nullptr))
            return pb_Fail(error, error->status, "%s, for the kernel %s", error->message,
                           execution->plan->launches[index].kernel);
    }
    return true;
}

/* A driver without event times leaves zeros, which the clock's watch then notices. */
static bool read_stamp(cl_event event, cl_profiling_info which, cl_ulong *stamp, pb_Error *error) {
    *stamp = 0;
    cl_int code = clGetEventProfilingInfo(event, which, sizeof *stamp, stamp, nullptr);
    return code == CL_PROFILING_INFO_NOT_AVAILABLE ||
           pb_Succeeded(code, "clGetEventProfilingInfo", error);
}

static bool read_round(const pb_Plan *plan, const cl_event *events, Stamps *stamps,
                       pb_Error *error) {
    /* On Rusticl, events can lag behind clFinish. One that failed is named below. */
    cl_int code = clWaitForEvents(plan->launch_count, events);
    if (code != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST &&
        !pb_Succeeded(code, "clWaitForEvents", error))
        return false;
    for (int index = 0; index < plan->launch_count; index++) {
        cl_int status;
        if (!pb_Call(error, clGetEventInfo, events[index], CL_EVENT_COMMAND_EXECUTION_STATUS,
                     sizeof status, &status, nullptr))
            return false;
        if (status != CL_COMPLETE)
            return pb_Fail(error, PB_RUN_FAILED, "the kernel %s did not complete: %s (%d)",
                           plan->launches[index].kernel, pb_CodeName(status), status);
        if (!read_stamp(events[index], CL_PROFILING_COMMAND_QUEUED, &stamps[index].queued, error) ||
            !read_stamp(events[index], CL_PROFILING_COMMAND_START, &stamps[index].start, error) ||
            !read_stamp(events[index], CL_PROFILING_COMMAND_END, &stamps[index].end, error))
            return false;
    }
    return true;
}

static double milliseconds(cl_ulong start, cl_ulong end) {
    return (double)(cl_long)(end - start) * 1e-6;
}

/* The two clocks have different origins, so kernels are drawn to end when the host's wait did. */
static void trace_pass(const pb_Execution *execution, const pb_Sighting *seen, const Stamps *last) {
    pb_Queue *queue = execution->queue;
    pb_Trace(queue->trace, PB_HOST_TRACK, "pass", seen->before, seen->after);
    for (int index = 0; index < execution->plan->launch_count && !queue->clock.fault; index++)
        pb_Trace(queue->trace, PB_DEVICE_TRACK, execution->plan->launches[index].kernel,
                 seen->after - milliseconds(last[index].start, seen->last_end) / 1e3,
                 seen->after - milliseconds(last[index].end, seen->last_end) / 1e3);
}

static bool run_burst(pb_Execution *execution, int burst, Events *events, pb_Pass *pass,
                      pb_Error *error) {
    const pb_Plan *plan = execution->plan;
    pb_Sighting seen = {.before = pb_Now()};
    for (int round = 1; round <= burst; round++)
        if (!launch_all(execution,
                        round == burst ? events->last
                        : round == 1   ? events->first
                                       : nullptr,
                        error))
            return false;
    seen.queued = pb_Now();
    if (!pb_Call(error, clFinish, execution->queue->commands))
        return false;
    seen.after = pb_Now();

    Stamps first[PB_MAX_LAUNCHES] = {}, last[PB_MAX_LAUNCHES] = {};
    if (!read_round(plan, events->last, last, error) ||
        (burst > 1 && !read_round(plan, events->first, first, error)))
        return false;
    const Stamps *opening = burst > 1 ? first : last;
    seen.first_queued = opening->queued;
    seen.first_start = opening->start;
    seen.last_end = last[plan->launch_count - 1].end;
    pb_WatchClock(&execution->queue->clock, &execution->queue->device, &seen);

    *pass = (pb_Pass){.host_ms = (seen.after - seen.before) * 1e3 / burst,
                      .device_ms = milliseconds(seen.first_start, seen.last_end) / burst};
    for (int index = 0; index < plan->launch_count; index++)
        pass->kernel_ms[index] = milliseconds(last[index].start, last[index].end);
    trace_pass(execution, &seen, last);
    return true;
}

bool pb_RunPass(pb_Execution *execution, int burst, pb_Pass *pass, pb_Error *error) {
    Events events = {};
    bool ran = run_burst(execution, burst, &events, pass, error);
    for (int index = 0; index < PB_MAX_LAUNCHES; index++) {
        if (events.first[index])
            clReleaseEvent(events.first[index]);
        if (events.last[index])
            clReleaseEvent(events.last[index]);
    }
    return ran;
}
