#include "harness/cold.h"

#include "opencl/calls.h"
#include "support/memory.h"

#include <omp.h>
#include <string.h>
#include <unistd.h>

/* NVIDIA's driver reports only its first level of cache, so what a device says is not enough. */
enum { SMALLEST_SIZE = 256 << 20, CACHE_LINE = 64 };

bool pb_CreateEvictor(pb_Evictor *evictor, pb_Queue *queue, pb_Error *error) {
    if (!queue || queue->device.type == PB_CPU) {
        long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
        *evictor = (pb_Evictor){.size = PB_MAX(2 * cache, SMALLEST_SIZE)};
        if (!(evictor->host = pb_MapMemory(evictor->size, error)))
            return false;
        memset(evictor->host, 1, evictor->size);
        return true;
    }
    const pb_Device *device = &queue->device;
    *evictor = (pb_Evictor){
        .size = PB_MIN(PB_MAX(4 * device->cache, SMALLEST_SIZE), device->max_buffer / 2),
        .queue = queue};
    cl_int code;
    evictor->buffer =
        clCreateBuffer(queue->context, CL_MEM_READ_WRITE, evictor->size, nullptr, &code);
    return pb_Succeeded(code, "clCreateBuffer", error);
}

/* Reading leaves no dirty lines for the next sample to write back. Every core takes part, as each
 * has caches of its own. */
static void read_on_all_cores(const volatile unsigned char *memory, size_t size) {
#pragma omp parallel for
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        (void)memory[offset];
}

bool pb_Evict(pb_Evictor *evictor, pb_Error *error) {
    if (evictor->host) {
        read_on_all_cores(evictor->host, evictor->size);
        /* Otherwise OpenMP's threads would spin, on the cores that the sample needs. */
        omp_pause_resource_all(omp_pause_soft);
    }
    size_t half = evictor->size / 2;
    return !evictor->buffer ||
           (pb_Call(error, clEnqueueCopyBuffer, evictor->queue->commands, evictor->buffer,
                    evictor->buffer, 0, half, half, 0, nullptr, nullptr) &&
            pb_Call(error, clFinish, evictor->queue->commands));
}

void pb_ReleaseEvictor(pb_Evictor *evictor) {
    pb_UnmapMemory(evictor->host, evictor->size);
    if (evictor->buffer)
        clReleaseMemObject(evictor->buffer);
    *evictor = (pb_Evictor){};
}
