/* A plan's buffer on the device, with its copy on the host.
 *
 *     | guard | the buffer that kernels see | guard |      `whole` on the device, `host` here
 *
 * Where the device shares memory, the two are the same pages and transfers cost nothing. Elsewhere
 * the host's copy is pinned, which makes transfers many times faster. */
#ifndef PB_OPENCL_MEMORY_H
#define PB_OPENCL_MEMORY_H

#include "opencl/queue.h"

typedef struct {
    const pb_Buffer *buffer;
    size_t guard, whole_size;
    unsigned char *host;
    cl_mem whole, inner, pinned;
} pb_Memory;

/* The guard that a buffer really gets, on each side, where `wanted` bytes are asked for. */
size_t pb_GuardSize(const pb_Device *device, const pb_Buffer *buffer, size_t wanted);

/* Whatever creating gives, release it. */
bool pb_CreateMemory(pb_Queue *queue, const pb_Buffer *buffer, size_t guard, pb_Memory *memory,
                     pb_Error *error);
void pb_ReleaseMemory(pb_Queue *queue, pb_Memory *memory);

/* What to pass to a kernel. */
const cl_mem *pb_KernelMemory(const pb_Memory *memory);

/* Sets the host's copy to an input's content, or else to poison. */
void pb_ResetMemory(pb_Memory *memory);

/* Both wait until the copy is done. */
bool pb_Upload(pb_Queue *queue, const pb_Memory *memory, pb_Error *error);
bool pb_Download(pb_Queue *queue, const pb_Memory *memory, pb_Error *error);

/* After a download: fails with PB_MISMATCH if a guard has lost its poison. */
bool pb_CheckGuards(const pb_Memory *memory, pb_Error *error);

#endif
