/* Holding a plan against the limits of a device and of its built kernels. */
#include "opencl/execution.h"

#include "opencl/calls.h"

static const double MEBIBYTE = 1 << 20;

static bool check_image_fits(const pb_Device *device, const pb_Buffer *image, pb_Error *error) {
    if (!device->has_images)
        return pb_Fail(error, PB_SKIPPED,
                       "\"%s\" has no image support; opencl_base does the same work on buffers",
                       device->name);
    if (image->width > device->max_image[0] || image->height > device->max_image[1])
        return pb_Fail(error, PB_SKIPPED, "the image \"%s\" is %zux%zu, but \"%s\" allows %zux%zu",
                       image->name, image->width, image->height, device->name, device->max_image[0],
                       device->max_image[1]);
    return true;
}

bool pb_CheckBuffersFit(const pb_Plan *plan, size_t guard, uint64_t host_memory, pb_Error *error) {
    const pb_Device *device = plan->device;
    uint64_t total = 0;
    for (int index = 0; index < plan->buffer_count; index++) {
        const pb_Buffer *buffer = &plan->buffers[index];
        uint64_t size = buffer->size + 2 * pb_GuardSize(device, buffer, guard);
        if (buffer->width && !check_image_fits(device, buffer, error))
            return false;
        if (size > device->max_buffer)
            return pb_Fail(
                error, PB_SKIPPED,
                "the buffer \"%s\" takes %.2f MiB, but the largest on \"%s\" is %.0f MiB",
                buffer->name, (double)size / MEBIBYTE, device->name,
                (double)device->max_buffer / MEBIBYTE);
        total += size;
    }
    if (total > device->global_memory)
        return pb_Fail(error, PB_SKIPPED, "the buffers take %.0f MiB, but \"%s\" has %.0f MiB",
                       (double)total / MEBIBYTE, device->name,
                       (double)device->global_memory / MEBIBYTE);
    if (total > host_memory)
        return pb_Fail(error, PB_SKIPPED,
                       "the buffers take %.0f MiB, but the host's memory has room for %.0f MiB",
                       (double)total / MEBIBYTE, (double)host_memory / MEBIBYTE);
    return true;
}

static bool fit_launch(pb_Execution *execution, const pb_Launch *launch, bool exact,
                       pb_Dispatch *dispatch, pb_Error *error) {
    const pb_Device *device = &execution->queue->device;
    size_t limit;
    cl_ulong local_memory;
    if (!pb_Call(error, clGetKernelWorkGroupInfo, dispatch->kernel, device->id,
                 CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, nullptr) ||
        !pb_Call(error, clGetKernelWorkGroupInfo, dispatch->kernel, device->id,
                 CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory, nullptr))
        return false;
    if (local_memory > device->local_memory) {
        execution->local_memory = local_memory;
        return pb_Fail(error, PB_SKIPPED, "%s uses %.0f bytes of local memory, but \"%s\" has %.0f",
                       launch->kernel, (double)local_memory, device->name,
                       (double)device->local_memory);
    }

    limit = PB_MIN(limit, device->max_group);
    size_t items = 1, local[3];
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = PB_MAX(launch->local[axis], 1);
        items *= local[axis];
        fits = fits && items <= limit && local[axis] <= device->max_items[axis];
    }
    if (!fits && (exact || launch->needs_local)) {
        execution->group_limit = items > limit ? limit : 0;
        return pb_Fail(error, PB_SKIPPED,
                       "%s needs groups of %zux%zux%zu, but \"%s\" allows it %zu items, within "
                       "%zux%zux%zu",
                       launch->kernel, local[0], local[1], local[2], device->name, limit,
                       device->max_items[0], device->max_items[1], device->max_items[2]);
    }

    bool grouped = fits && launch->local[0];
    for (cl_uint axis = 0; axis < 3 && launch->global[axis]; dispatch->dimensions = ++axis) {
        dispatch->local[axis] = grouped ? local[axis] : 0;
        dispatch->global[axis] = PB_ROUND_UP(launch->global[axis], grouped ? local[axis] : 1);
    }
    return true;
}

bool pb_CreateKernels(pb_Execution *execution, pb_Queue *queue, const pb_Plan *plan,
                      cl_program program, bool exact, pb_Error *error) {
    *execution = (pb_Execution){.queue = queue, .plan = plan};
    for (int index = 0; index < plan->launch_count; index++) {
        const pb_Launch *launch = &plan->launches[index];
        pb_Dispatch *dispatch = &execution->dispatches[index];
        cl_int code;
        dispatch->kernel = clCreateKernel(program, launch->kernel, &code);
        if (!pb_Succeeded(code, "clCreateKernel", error))
            return pb_Fail(error, error->status, "%s, for the kernel %s%s", error->message,
                           launch->kernel,
                           code == CL_INVALID_KERNEL_NAME
                               ? "; the program needs a __kernel function of that name"
                               : "");
        if (!fit_launch(execution, launch, exact, dispatch, error))
            return false;
    }
    return true;
}
