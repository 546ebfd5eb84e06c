#include "opencl/memory.h"

#include "opencl/calls.h"
#include "support/memory.h"
#include "support/text.h"
#include "support/trace.h"

#include <parboil.h>

enum { MAX_IMAGE_FORMATS = 512 };

size_t pb_GuardSize(const pb_Device *device, const pb_Buffer *buffer, size_t wanted) {
    return buffer->role == PB_INPUT || buffer->width ? 0 : PB_ROUND_UP(wanted, device->alignment);
}

static cl_mem_flags access_of(const pb_Buffer *buffer) {
    return buffer->role == PB_INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
}

static bool create_host_copy(pb_Queue *queue, pb_Memory *memory, pb_Error *error) {
    if (queue->device.shares_memory)
        return (memory->host = pb_MapMemory(memory->whole_size, error)) != nullptr;
    cl_int code;
    memory->pinned =
        clCreateBuffer(queue->context, CL_MEM_ALLOC_HOST_PTR, memory->whole_size, nullptr, &code);
    if (!pb_Succeeded(code, "clCreateBuffer", error))
        return false;
    memory->host =
        clEnqueueMapBuffer(queue->commands, memory->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           memory->whole_size, 0, nullptr, nullptr, &code);
    return pb_Succeeded(code, "clEnqueueMapBuffer", error);
}

static bool check_image_format(pb_Queue *queue, const pb_Buffer *image, pb_Error *error) {
    cl_image_format formats[MAX_IMAGE_FORMATS];
    cl_uint count;
    if (!pb_Call(error, clGetSupportedImageFormats, queue->context, access_of(image),
                 CL_MEM_OBJECT_IMAGE2D, PB_COUNT(formats), formats, &count))
        return false;
    for (cl_uint index = 0; index < PB_MIN(count, PB_COUNT(formats)); index++)
        if (memcmp(&formats[index], &image->format, sizeof image->format) == 0)
            return true;
    return pb_Fail(error, PB_SKIPPED,
                   "\"%s\" has no images of channel order 0x%X and type 0x%X; opencl_base does the "
                   "same work on buffers",
                   queue->device.name, image->format.image_channel_order,
                   image->format.image_channel_data_type);
}

static bool create_image(pb_Queue *queue, pb_Memory *memory, pb_Error *error) {
    const pb_Buffer *image = memory->buffer;
    if (!check_image_format(queue, image, error))
        return false;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = image->width,
                           .image_height = image->height};
    cl_int code;
    memory->whole =
        clCreateImage(queue->context, access_of(image), &image->format, &shape, nullptr, &code);
    return pb_Succeeded(code, "clCreateImage", error);
}

static bool create_buffer(pb_Queue *queue, pb_Memory *memory, pb_Error *error) {
    bool shared = queue->device.shares_memory;
    cl_int code;
    memory->whole = clCreateBuffer(queue->context,
                                   access_of(memory->buffer) | (shared ? CL_MEM_USE_HOST_PTR : 0),
                                   memory->whole_size, shared ? memory->host : nullptr, &code);
    if (!pb_Succeeded(code, "clCreateBuffer", error))
        return false;
    cl_buffer_region region = {memory->guard, memory->buffer->size};
    if (memory->guard)
        memory->inner = clCreateSubBuffer(memory->whole, access_of(memory->buffer),
                                          CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return pb_Succeeded(code, "clCreateSubBuffer", error);
}

bool pb_CreateMemory(pb_Queue *queue, const pb_Buffer *buffer, size_t guard, pb_Memory *memory,
                     pb_Error *error) {
    guard = pb_GuardSize(&queue->device, buffer, guard);
    *memory = (pb_Memory){.buffer = buffer, .guard = guard, .whole_size = buffer->size + 2 * guard};
    return create_host_copy(queue, memory, error) &&
           (buffer->width ? create_image : create_buffer)(queue, memory, error);
}

void pb_ReleaseMemory(pb_Queue *queue, pb_Memory *memory) {
    if (memory->pinned && memory->host)
        clEnqueueUnmapMemObject(queue->commands, memory->pinned, memory->host, 0, nullptr, nullptr);
    /* If the queue cannot be drained, a kernel may still be writing to the host's pages. */
    bool idle = clFinish(queue->commands) == CL_SUCCESS;
    const cl_mem handles[] = {memory->inner, memory->whole, memory->pinned};
    for (size_t index = 0; index < PB_COUNT(handles); index++)
        if (handles[index])
            clReleaseMemObject(handles[index]);
    if (!memory->pinned && idle)
        pb_UnmapMemory(memory->host, memory->whole_size);
    *memory = (pb_Memory){};
}

const cl_mem *pb_KernelMemory(const pb_Memory *memory) {
    return memory->inner ? &memory->inner : &memory->whole;
}

void pb_ResetMemory(pb_Memory *memory) {
    const pb_Buffer *buffer = memory->buffer;
    if (buffer->role != PB_INPUT) {
        pb_Poison(memory->host, memory->whole_size);
        if (buffer->role == PB_COUNTER)
            memset(memory->host + memory->guard, 0, buffer->size);
        return;
    }
    size_t head = buffer->size - buffer->tail.size;
    memcpy(memory->host, buffer->data, head);
    if (buffer->tail.size)
        memcpy(memory->host + head, buffer->tail.data, buffer->tail.size);
}

/* OpenCL allows these calls on a buffer's own host pointer, where they only synchronise. */
static bool transfer(pb_Queue *queue, const pb_Memory *memory, bool up, pb_Error *error) {
    const size_t origin[3] = {}, region[3] = {memory->buffer->width, memory->buffer->height, 1};
    double start = pb_Now();
    bool copied;
    if (memory->buffer->width)
        copied = up ? pb_Call(error, clEnqueueWriteImage, queue->commands, memory->whole, CL_TRUE,
                              origin, region, 0, 0, memory->host, 0, nullptr, nullptr)
                    : pb_Call(error, clEnqueueReadImage, queue->commands, memory->whole, CL_TRUE,
                              origin, region, 0, 0, memory->host, 0, nullptr, nullptr);
    else
        copied = up ? pb_Call(error, clEnqueueWriteBuffer, queue->commands, memory->whole, CL_TRUE,
                              0, memory->whole_size, memory->host, 0, nullptr, nullptr)
                    : pb_Call(error, clEnqueueReadBuffer, queue->commands, memory->whole, CL_TRUE,
                              0, memory->whole_size, memory->host, 0, nullptr, nullptr);
    /* A blocking write may return as soon as the driver has its own copy. */
    copied = copied && pb_Call(error, clFinish, queue->commands);
    char name[96];
    pb_Print(name, "%s %s", up ? "upload" : "download", memory->buffer->name);
    pb_Trace(queue->trace, PB_HOST_TRACK, name, start, pb_Now());
    return copied;
}

bool pb_Upload(pb_Queue *queue, const pb_Memory *memory, pb_Error *error) {
    return transfer(queue, memory, true, error);
}

bool pb_Download(pb_Queue *queue, const pb_Memory *memory, pb_Error *error) {
    return transfer(queue, memory, false, error);
}

bool pb_CheckGuards(const pb_Memory *memory, pb_Error *error) {
    size_t end = memory->whole_size - memory->guard;
    size_t before = pb_FindUnpoisoned(memory->host, 0, memory->guard);
    size_t after = pb_FindUnpoisoned(memory->host, end, memory->whole_size);
    if (before < memory->guard)
        return pb_Fail(error, PB_MISMATCH, "a stray write, %zu bytes before the buffer \"%s\"",
                       memory->guard - before, memory->buffer->name);
    if (after < memory->whole_size)
        return pb_Fail(error, PB_MISMATCH, "a stray write, %zu bytes past the buffer \"%s\"",
                       after - end, memory->buffer->name);
    return true;
}
