/* Counting calls and objects, and the functions that have no other faults.
 *
 *   FAIL=N     the Nth call fails with CL_OUT_OF_RESOURCES...
 *   CALL=NAME  ...counting calls of this function alone
 *   LOG=FILE   gets a line for each call, and `alive N` for the objects left at the exit */
#include "interposer.h"

#include <stdio.h>

static unsigned long long calls;
static int alive;

static void log_line(const char *first, const char *second) {
    const char *path = SETTING(LOG);
    FILE *log = path ? fopen(path, "a") : nullptr;
    if (log) {
        fprintf(log, "%s%s\n", first, second);
        fclose(log);
    }
}

[[gnu::destructor]] static void log_survivors() {
    char count[16];
    snprintf(count, sizeof count, "%d", alive);
    if (alive)
        log_line("alive ", count);
}

unsigned long long number_in(const char *setting) {
    return setting ? strtoull(setting, nullptr, 10) : 0;
}

bool must_fail(const char *function) {
    const char *only = SETTING(CALL);
    bool fails = (!only || strcmp(only, function) == 0) && ++calls == NUMBER(FAIL);
    log_line(fails ? "failed " : "", function);
    return fails;
}

void *refuse(cl_int *code, cl_int why) {
    if (code)
        *code = why;
    return nullptr;
}

void *created(void *object) {
    alive += object != nullptr;
    return object;
}

/* A release that is to fail still releases, as there is nothing that a caller could do about it. */
#define RELEASE(function, Type)                                                                    \
    cl_int function(Type object) {                                                                 \
        cl_int code = REAL(function)(object);                                                      \
        alive--;                                                                                   \
        return must_fail(__func__) ? CL_OUT_OF_RESOURCES : code;                                   \
    }

RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseEvent, cl_event)

#define FORWARD(function, parameters, arguments)                                                   \
    cl_int function parameters {                                                                   \
        ENTER();                                                                                   \
        return REAL(function) arguments;                                                           \
    }

#define CREATE(Type, function, parameters, arguments)                                              \
    Type function parameters {                                                                     \
        ENTER_CREATING(code);                                                                      \
        return created(REAL(function) arguments);                                                  \
    }

FORWARD(clGetPlatformInfo, (cl_platform_id platform, cl_platform_info what, ANSWER),
        (platform, what, size, answer, answer_size))
FORWARD(clGetProgramInfo, (cl_program program, cl_program_info what, ANSWER),
        (program, what, size, answer, answer_size))
FORWARD(clGetProgramBuildInfo,
        (cl_program program, cl_device_id device, cl_program_build_info what, ANSWER),
        (program, device, what, size, answer, answer_size))
FORWARD(clGetSupportedImageFormats,
        (cl_context context, cl_mem_flags flags, cl_mem_object_type type, cl_uint room,
         cl_image_format *formats, cl_uint *count),
        (context, flags, type, room, formats, count))
FORWARD(clEnqueueCopyBuffer,
        (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
         size_t size, EVENTS),
        (queue, from, to, from_offset, to_offset, size, waits, wait_list, event))
FORWARD(clEnqueueWriteImage,
        (cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
         const size_t *region, size_t row, size_t slice, const void *data, EVENTS),
        (queue, image, blocking, origin, region, row, slice, data, waits, wait_list, event))
FORWARD(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem buffer, void *data, EVENTS),
        (queue, buffer, data, waits, wait_list, event))
FORWARD(clFinish, (cl_command_queue queue), (queue))

CREATE(cl_context, clCreateContext,
       (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
        void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *code),
       (properties, count, devices, notify, data, code))
CREATE(cl_command_queue, clCreateCommandQueue,
       (cl_context context, cl_device_id device, cl_command_queue_properties properties,
        cl_int *code),
       (context, device, properties, code))
CREATE(cl_mem, clCreateSubBuffer,
       (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
        cl_int *code),
       (buffer, flags, type, region, code))
CREATE(cl_program, clCreateProgramWithBinary,
       (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
        const unsigned char **binaries, cl_int *statuses, cl_int *code),
       (context, count, devices, sizes, binaries, statuses, code))
CREATE(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *code),
       (program, name, code))

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, EVENTS, cl_int *code) {
    ENTER_CREATING(code);
    return REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, waits, wait_list,
                                    event, code);
}
