#include "opencl/queue.h"

#include "opencl/calls.h"
#include "opencl/devices.h"
#include "support/text.h"

bool pb_OpenQueue(pb_Queue *queue, const pb_Device *device, pb_Error *error) {
    if (queue->commands && queue->device.id == device->id)
        return true;
    pb_CloseQueue(queue);
    queue->device = *device;
    if (!pb_CreateContext(device, &queue->context, error))
        return false;
    cl_int code;
    queue->commands =
        clCreateCommandQueue(queue->context, device->id, CL_QUEUE_PROFILING_ENABLE, &code);
    return pb_Succeeded(code, "clCreateCommandQueue", error);
}

void pb_CloseQueue(pb_Queue *queue) {
    for (int slot = 0; slot < PB_KEPT_PROGRAMS; slot++)
        if (queue->programs[slot].program)
            clReleaseProgram(queue->programs[slot].program);
    if (queue->commands)
        clReleaseCommandQueue(queue->commands);
    if (queue->context)
        clReleaseContext(queue->context);
    *queue = (pb_Queue){};
}

pb_DeviceKey pb_KeyOfDevice(const pb_Device *device) {
    pb_DeviceKey key;
    pb_Print(key.text, "%s\n%s\n%s\n%s\n%s\n%d units", device->name, device->driver,
             device->version, device->platform, device->platform_version, device->compute_units);
    return key;
}
