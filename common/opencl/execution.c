/* An execution's buffers, from their creation to the fetching of its result. */
#include "opencl/execution.h"

#include "opencl/calls.h"

#include <parboil.h>

static bool set_argument(const pb_Execution *execution, cl_kernel kernel, cl_uint place,
                         const pb_Argument *argument, pb_Error *error) {
    pb_Bytes value = argument->bytes;
    if (argument->kind == PB_BUFFER_ARGUMENT)
        value = (pb_Bytes){(const void *)pb_KernelMemory(&execution->memories[argument->value]),
                           sizeof(cl_mem)};
    else if (argument->kind == PB_INT_ARGUMENT)
        value = (pb_Bytes){&argument->value, sizeof(cl_int)};
    return pb_Call(error, clSetKernelArg, kernel, place, value.size, value.data);
}

static bool set_arguments(const pb_Execution *execution, pb_Error *error) {
    for (int index = 0; index < execution->plan->launch_count; index++) {
        const pb_Launch *launch = &execution->plan->launches[index];
        for (cl_uint place = 0; place < PB_MAX_ARGUMENTS && launch->arguments[place].kind; place++)
            if (!set_argument(execution, execution->dispatches[index].kernel, place,
                              &launch->arguments[place], error))
                return pb_Fail(error, error->status, "%s, for argument %u of %s", error->message,
                               place, launch->kernel);
    }
    return true;
}

/* Resets and uploads the buffers of one role, adding the uploads' time to `copy_ms`. */
static bool send(pb_Execution *execution, pb_Role role, pb_Error *error) {
    for (int index = 0; index < execution->plan->buffer_count; index++) {
        pb_Memory *memory = &execution->memories[index];
        if (memory->buffer->role != role)
            continue;
        pb_ResetMemory(memory);
        double start = pb_Now();
        if (!pb_Upload(execution->queue, memory, error))
            return false;
        execution->copy_ms += (pb_Now() - start) * 1e3;
    }
    return true;
}

bool pb_CreateBuffers(pb_Execution *execution, size_t guard, pb_Error *error) {
    for (int index = 0; index < execution->plan->buffer_count; index++)
        if (!pb_CreateMemory(execution->queue, &execution->plan->buffers[index], guard,
                             &execution->memories[index], error))
            return false;
    return set_arguments(execution, error) && send(execution, PB_COUNTER, error) &&
           send(execution, PB_INPUT, error);
}

bool pb_BeginLastPass(pb_Execution *execution, pb_Error *error) {
    if (!send(execution, PB_OUTPUT, error) || !send(execution, PB_SCRATCH, error))
        return false;
    execution->copy_ms = 0;
    return send(execution, PB_INPUT, error);
}

bool pb_EndLastPass(pb_Execution *execution, const void **output, pb_Error *error) {
    *output = nullptr;
    for (int index = 0; index < execution->plan->buffer_count; index++) {
        const pb_Memory *memory = &execution->memories[index];
        bool is_output = memory->buffer->role == PB_OUTPUT;
        double start = pb_Now();
        if ((is_output || memory->guard) && !pb_Download(execution->queue, memory, error))
            return false;
        if (is_output) {
            execution->copy_ms += (pb_Now() - start) * 1e3;
            *output = memory->host + memory->guard;
        }
        if (!pb_CheckGuards(memory, error))
            return false;
    }
    return *output || pb_Fail(error, PB_RUN_FAILED, "the version's plan has no output buffer");
}

void pb_ReleaseExecution(pb_Execution *execution) {
    for (int index = 0; index < PB_MAX_BUFFERS; index++)
        if (execution->memories[index].buffer)
            pb_ReleaseMemory(execution->queue, &execution->memories[index]);
    for (int index = 0; index < PB_MAX_LAUNCHES; index++)
        if (execution->dispatches[index].kernel)
            clReleaseKernel(execution->dispatches[index].kernel);
    *execution = (pb_Execution){};
}
