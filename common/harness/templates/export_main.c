/* Runs kernel.cl as case.h describes, checks the result and times it.
 *
 *     cc main.c -lOpenCL && ./a.out [DEVICE]
 *
 * DEVICE is a number, for running on another device than the one that this was exported from. */
#define _GNU_SOURCE
#include "case.h"

#include <libgen.h>
#include <sched.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { FAILED = 2, MISMATCH = 3, NO_DEVICE = 77 };
enum { MAX_DEVICES = 128, MAX_SAMPLES = 1000 };

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CALL(function, ...) check(function(__VA_ARGS__), #function)

typedef struct {
    unsigned char *host; /* Guard, content, guard. */
    cl_mem whole, content;
} Memory;

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static _Noreturn void quit(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
    puts(status == MISMATCH ? "\nMismatch" : "\nRun failed!");
    exit(status);
}

static void check(cl_int code, const char *call) {
    if (code != CL_SUCCESS)
        quit(FAILED, "%s failed with error %d", call, code);
}

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void read_file(const char *name, size_t offset, void *data, size_t size) {
    FILE *file = fopen(name, "rb");
    if (!file || fseeko(file, (off_t)offset, SEEK_SET) != 0 || fread(data, 1, size, file) != size)
        quit(FAILED, "%s is missing or cut short; run this program in the exported folder", name);
    fclose(file);
}

/* Page-aligned and in huge pages, which on a CPU device is worth a good part of the speed. */
static unsigned char *allocate(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        quit(FAILED, "there is no room for %zu bytes in the host's memory", size);
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

/* Lists the devices. Names can repeat, so among equals it prefers the exported one's number. */
static void choose_device(const char *wanted) {
    cl_platform_id platforms[MAX_DEVICES];
    cl_uint platform_count;
    CALL(clGetPlatformIDs, MAX_DEVICES, platforms, &platform_count);
    int number = 0, chosen = -1;
    for (cl_uint platform = 0; platform < platform_count; platform++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
        for (cl_uint index = 0; index < count; index++, number++) {
            char name[1024], owner[1024], digits[16];
            CALL(clGetDeviceInfo, ids[index], CL_DEVICE_NAME, sizeof name, name, NULL);
            CALL(clGetPlatformInfo, platforms[platform], CL_PLATFORM_NAME, sizeof owner, owner,
                 NULL);
            printf("Device %d: %s (%s)\n", number, name, owner);
            sprintf(digits, "%d", number);
            bool same = !strcmp(name + strspn(name, " "), DEVICE_NAME) && strstr(owner, PLATFORM);
            if (wanted ? !strcmp(wanted, digits) : same && (!device || number == DEVICE_NUMBER)) {
                device = ids[index];
                chosen = number;
            }
        }
    }
    if (!device)
        quit(NO_DEVICE, "None is \"%s\"; give one of those numbers as the argument",
             wanted ? wanted : DEVICE_NAME);
    printf("Running on device %d: %s\n", chosen, TITLE);
}

static cl_program build_program(const char *options) {
    static char source[1 << 22], log[1 << 20];
    FILE *file = fopen("kernel.cl", "r");
    if (!file || !fread(source, 1, sizeof source - 1, file))
        quit(FAILED, "cannot read kernel.cl; run this program in the exported folder");
    fclose(file);
    cl_int code;
    cl_program program =
        clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, &code);
    check(code, "clCreateProgramWithSource");
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        quit(FAILED, "kernel.cl does not build:\n%s", log);
    }
    return program;
}

static size_t whole_size(const Buffer *buffer) {
    return buffer->size + 2 * buffer->guard;
}

static Memory create_memory(const Buffer *buffer) {
    Memory memory = {.host = allocate(whole_size(buffer))};
    cl_mem_flags access = buffer->role == INPUT ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = buffer->width,
                           .image_height = buffer->height};
    cl_int code;
    if (buffer->width)
        memory.whole = clCreateImage(context, access, &buffer->format, &shape, NULL, &code);
    else
        memory.whole = clCreateBuffer(context, access | (ZERO_COPY ? CL_MEM_USE_HOST_PTR : 0),
                                      whole_size(buffer), ZERO_COPY ? memory.host : NULL, &code);
    check(code, buffer->width ? "clCreateImage" : "clCreateBuffer");
    memory.content = memory.whole;
    if (buffer->guard)
        memory.content = clCreateSubBuffer(memory.whole, access, CL_BUFFER_CREATE_TYPE_REGION,
                                           &(cl_buffer_region){buffer->guard, buffer->size}, &code);
    check(code, "clCreateSubBuffer");
    return memory;
}

static void release_memory(const Buffer *buffer, Memory memory) {
    if (buffer->guard)
        clReleaseMemObject(memory.content);
    clReleaseMemObject(memory.whole);
    munmap(memory.host, whole_size(buffer));
}

/* All but the inputs are poisoned, so that what kernels leave unwritten is the same every time. */
static void upload(const Buffer *buffer, Memory memory) {
    const size_t origin[3] = {0}, region[3] = {buffer->width, buffer->height, 1};
    if (buffer->role == INPUT)
        read_file(buffer->file, buffer->offset, memory.host, buffer->size);
    else
        memset(memory.host, POISON, whole_size(buffer));
    if (buffer->role == COUNTER)
        memset(memory.host + buffer->guard, 0, buffer->size);
    if (buffer->width)
        CALL(clEnqueueWriteImage, queue, memory.whole, CL_TRUE, origin, region, 0, 0, memory.host,
             0, NULL, NULL);
    else
        CALL(clEnqueueWriteBuffer, queue, memory.whole, CL_TRUE, 0, whole_size(buffer), memory.host,
             0, NULL, NULL);
}

static void download(const Buffer *buffer, Memory memory) {
    const size_t origin[3] = {0}, region[3] = {buffer->width, buffer->height, 1};
    if (buffer->width)
        CALL(clEnqueueReadImage, queue, memory.whole, CL_TRUE, origin, region, 0, 0, memory.host, 0,
             NULL, NULL);
    else
        CALL(clEnqueueReadBuffer, queue, memory.whole, CL_TRUE, 0, whole_size(buffer), memory.host,
             0, NULL, NULL);
}

static cl_kernel create_kernel(cl_program program, const Launch *launch, const Memory *memories) {
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, launch->kernel, &code);
    check(code, "clCreateKernel");
    for (cl_uint index = 0; index < COUNT(launch->arguments); index++) {
        Argument argument = launch->arguments[index];
        if (argument.size)
            CALL(clSetKernelArg, kernel, index, argument.size,
                 argument.value ? argument.value : &memories[argument.buffer].content);
    }
    return kernel;
}

/* Gives the milliseconds from the first kernel's start to the last one's end. */
static double run_pass(const Band *band, const cl_kernel *kernels) {
    cl_event events[COUNT(band->launches)];
    double before = now_ms();
    for (int index = 0; index < band->launch_count; index++) {
        const Launch *launch = &band->launches[index];
        CALL(clEnqueueNDRangeKernel, queue, kernels[index], launch->dimensions, NULL,
             launch->global, launch->local[0] ? launch->local : NULL, 0, NULL, &events[index]);
    }
    CALL(clFinish, queue);
    double elapsed = now_ms() - before;
    if (DEVICE_CLOCK) {
        cl_event first = events[0], last = events[band->launch_count - 1];
        cl_ulong start, end;
        CALL(clGetEventProfilingInfo, first, CL_PROFILING_COMMAND_START, sizeof start, &start,
             NULL);
        CALL(clGetEventProfilingInfo, last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        elapsed = (double)(end - start) / 1e6;
    }
    for (int index = 0; index < band->launch_count; index++)
        clReleaseEvent(events[index]);
    return elapsed;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The first pass may compile, and those just after it let the device's clocks ramp up. */
static double median_ms(const Band *band, const cl_kernel *kernels) {
    run_pass(band, kernels);
    for (double end = now_ms() + 30; now_ms() < end;)
        run_pass(band, kernels);
    double samples[MAX_SAMPLES];
    size_t count = 0;
    for (double end = now_ms() + 1000; count < MAX_SAMPLES && now_ms() < end;)
        samples[count++] = run_pass(band, kernels);
    qsort(samples, count, sizeof *samples, ascending);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static void check_guards(const Buffer *buffer, const unsigned char *host) {
    for (size_t away = 0; away < buffer->guard; away++) {
        if (host[buffer->guard - 1 - away] != POISON)
            quit(MISMATCH, "A stray write, %zu bytes before \"%s\"", away + 1, buffer->name);
        if (host[buffer->guard + buffer->size + away] != POISON)
            quit(MISMATCH, "A stray write, %zu bytes past \"%s\"", away, buffer->name);
    }
}

static void check_output(const Band *band, const Buffer *buffer, const unsigned char *found) {
    unsigned char *exported = allocate(buffer->size);
    read_file(buffer->file, buffer->offset, exported, buffer->size);
    size_t at = 0;
    while (at < buffer->size && found[at] == exported[at])
        at++;
    if (at < buffer->size)
        quit(MISMATCH, "The result differs from %s, first at byte %zu: 0x%02x in place of 0x%02x%s",
             buffer->file, buffer->offset + at, found[at], exported[at],
             band->fault ? "\nThat file is a wrong result; README.txt says how to verify this one"
                         : "");
    if (band->fault)
        quit(MISMATCH, "The result is wrong, just as when it was exported: %s", band->fault);
    munmap(exported, buffer->size);
}

/* Times the band, and then checks one more pass from fresh buffers. */
static double run_band(const Band *band) {
    Memory memories[COUNT(band->buffers)];
    cl_kernel kernels[COUNT(band->launches)];
    cl_program program = build_program(band->options);
    for (int index = 0; index < band->buffer_count; index++) {
        memories[index] = create_memory(&band->buffers[index]);
        upload(&band->buffers[index], memories[index]);
    }
    for (int index = 0; index < band->launch_count; index++)
        kernels[index] = create_kernel(program, &band->launches[index], memories);
    double median = median_ms(band, kernels);

    for (int index = 0; index < band->buffer_count; index++)
        if (band->buffers[index].role != COUNTER)
            upload(&band->buffers[index], memories[index]);
    run_pass(band, kernels);
    for (int index = 0; index < band->buffer_count; index++) {
        const Buffer *buffer = &band->buffers[index];
        if (buffer->role != INPUT)
            download(buffer, memories[index]);
        check_guards(buffer, memories[index].host);
        if (buffer->role == OUTPUT)
            check_output(band, buffer, memories[index].host + buffer->guard);
        release_memory(buffer, memories[index]);
    }
    for (int index = 0; index < band->launch_count; index++)
        clReleaseKernel(kernels[index]);
    clReleaseProgram(program);
    return median;
}

int main(int argc, char **argv) {
    if (access("case.h", F_OK) != 0 && chdir(dirname(argv[0])) != 0)
        quit(FAILED, "run this program in the exported folder");
    cpu_set_t ours; /* Left free, PoCL's threads often share a core. */
    if (!getenv("POCL_MAX_PTHREAD_COUNT") && !getenv("POCL_CPU_MAX_CU_COUNT") &&
        !sched_getaffinity(0, sizeof ours, &ours) &&
        CPU_COUNT(&ours) == sysconf(_SC_NPROCESSORS_ONLN))
        setenv("POCL_AFFINITY", "1", false);
    choose_device(argc > 1 ? argv[1] : NULL);
    cl_int code;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code, "clCreateContext");
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &code);
    check(code, "clCreateCommandQueue");

    double total = 0;
    for (size_t index = 0; index < COUNT(bands); index++)
        total += run_band(&bands[index]);
    printf("Kernel time: %.6f ms (median; when exported: %s)\n", total, EXPORTED_TIME);
    puts("The result is the same as the verified one that was exported\nPass");
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
