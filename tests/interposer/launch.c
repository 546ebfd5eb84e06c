/* A driver that goes wrong while it runs kernels.
 *
 *   DROP=N, HANG=N, CRASH=N   the Nth launch is reported as done but is not, never returns, crashes
 *   DROP_RESENT=1             launches are dropped once a buffer is written after a launch
 *   CORRUPT=N                 the Nth buffer that is read back has one bit wrong, in the middle
 *   UNFINISHED=1              events report that their command was aborted
 *   LAGGING=1                 events report that they are not done until they are waited for
 *   TIME=absent|zero|backwards|fast|slow    event times; the last two are 42 times off
 *   RESOLUTION=N              the timer's, as device.c reports it */
#include "interposer.h"

#include <signal.h>
#include <unistd.h>

static unsigned long long launches, reads;
static bool resent, waited;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              EVENTS) {
    ENTER();
    launches++;
    waited = false;
    while (launches == NUMBER(HANG))
        pause();
    if (launches == NUMBER(CRASH))
        raise(SIGKILL);
    cl_int code = check_launch(kernel, dimensions, local);
    if (code != CL_SUCCESS)
        return code;
    if (launches == NUMBER(DROP) || (resent && SETTING(DROP_RESENT)))
        code = clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    else
        code = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits,
                                            wait_list, event);
    if (code == CL_SUCCESS && event)
        created(*event);
    return code;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *data, EVENTS) {
    ENTER();
    resent = launches > 0;
    return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, data, waits, wait_list,
                                      event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *data, EVENTS) {
    ENTER();
    cl_int code = REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, data, waits,
                                            wait_list, event);
    if (++reads == NUMBER(CORRUPT))
        ((cl_uint *)data)[size / sizeof(cl_uint) / 2] ^= 1U << 22; /* A float's top digit. */
    return code;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    ENTER();
    waited = true;
    cl_int code = REAL(clWaitForEvents)(count, events);
    return SETTING(UNFINISHED) ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : code;
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, ANSWER) {
    ENTER();
    cl_int code = REAL(clGetEventInfo)(event, what, size, answer, answer_size);
    if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && SETTING(UNFINISHED))
        *(cl_int *)answer = CL_OUT_OF_RESOURCES;
    if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && SETTING(LAGGING) && !waited)
        *(cl_int *)answer = CL_SUBMITTED;
    return code;
}

static bool time_is(const char *fault) {
    const char *chosen = SETTING(TIME);
    return chosen && strcmp(chosen, fault) == 0;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, ANSWER) {
    ENTER();
    if (time_is("absent"))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_int code = REAL(clGetEventProfilingInfo)(event, what, size, answer, answer_size);
    cl_ulong *stamp = answer;
    *stamp = time_is("zero")        ? 0
             : time_is("backwards") ? ~*stamp
             : time_is("fast")      ? *stamp * 42
             : time_is("slow")      ? *stamp / 42
                                    : *stamp;
    return code;
}
