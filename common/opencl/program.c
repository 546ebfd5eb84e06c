#include "opencl/program.h"

#include "opencl/build_log.h"
#include "opencl/calls.h"
#include "opencl/source.h"
#include "support/cache.h"
#include "support/files.h"
#include "support/text.h"
#include "support/trace.h"

#include <fcntl.h>
#include <inttypes.h>
#include <parboil.h>
#include <stdlib.h>

/* One program on its way from its content to a handle. */
typedef struct {
    pb_Queue *queue;
    const char *name, *options;
    pb_Bytes content;
    const char *source; /* The content, if it is text. */
    cl_program handle;
    bool rejected; /* The compiler ran, and found errors. */
} Build;

static void discard(Build *build) {
    if (build->handle)
        clReleaseProgram(build->handle);
    build->handle = nullptr;
}

static void append_log(const Build *build, pb_Error *error) {
    cl_device_id device = build->queue->device.id;
    size_t size = 0;
    clGetProgramBuildInfo(build->handle, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(build->handle, device, CL_PROGRAM_BUILD_LOG, size, log, nullptr);
    char tidy[sizeof error->message];
    pb_TidyLog(log ? log : "", build->source, tidy, sizeof tidy);
    pb_SetError(error, error->status, "%s does not build: %s%s%s", build->name, error->message,
                tidy[0] ? "\n" : "", tidy);
    free(log);
}

static bool compile(Build *build, pb_Error *error) {
    cl_int code = clBuildProgram(build->handle, 1, &build->queue->device.id, build->options,
                                 nullptr, nullptr);
    build->rejected = code == CL_BUILD_PROGRAM_FAILURE;
    if (pb_Succeeded(code, "clBuildProgram", error))
        return true;
    append_log(build, error);
    return false;
}

static bool from_source(Build *build, pb_Error *error) {
    if (!build->queue->device.has_compiler)
        return pb_Fail(error, PB_SKIPPED, "\"%s\" has no compiler; use --binary or --builtin",
                       build->queue->device.name);
    cl_int code;
    build->handle =
        clCreateProgramWithSource(build->queue->context, 1, &build->source, nullptr, &code);
    return pb_Succeeded(code, "clCreateProgramWithSource", error) && compile(build, error);
}

static bool from_binary(Build *build, pb_Bytes binary, pb_Error *error) {
    const unsigned char *bytes = binary.data;
    cl_int code;
    build->handle = clCreateProgramWithBinary(build->queue->context, 1, &build->queue->device.id,
                                              &binary.size, &bytes, nullptr, &code);
    if (code == CL_INVALID_BINARY || binary.size == 0)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s is no program binary for \"%s\" (clCreateProgramWithBinary: %s)",
                       build->name, build->queue->device.name, pb_CodeName(code));
    return pb_Succeeded(code, "clCreateProgramWithBinary", error) && compile(build, error);
}

static bool from_built_in(Build *build, pb_Error *error) {
    cl_int code;
    build->handle = clCreateProgramWithBuiltInKernels(build->queue->context, 1,
                                                      &build->queue->device.id, build->name, &code);
    if (code == CL_INVALID_VALUE)
        return pb_Fail(error, PB_SKIPPED, "\"%s\" does not offer the built-in kernels %s",
                       build->queue->device.name, build->name);
    return pb_Succeeded(code, "clCreateProgramWithBuiltInKernels", error);
}

unsigned char *pb_ProgramBinary(cl_program program, size_t *size, pb_Error *error) {
    if (!pb_Call(error, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size,
                 nullptr))
        return nullptr;
    unsigned char *binary = malloc(*size + 1);
    if (binary ? pb_Call(error, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary,
                         (void *)&binary, nullptr)
               : pb_Fail(error, PB_RUN_FAILED, "out of memory"))
        return binary;
    free(binary);
    return nullptr;
}

/* A cached binary that the driver refuses is as good as none: the source replaces it. */
static bool through_cache(Build *build, uint64_t digest, bool *from_cache, pb_Error *error) {
    char key[sizeof(pb_DeviceKey) + 32];
    pb_Print(key, "%016" PRIx64 "\n%s", digest, pb_KeyOfDevice(&build->queue->device).text);
    size_t size = 0;
    void *binary = pb_CacheLoad("programs", key, &size);
    *from_cache = binary && from_binary(build, (pb_Bytes){binary, size}, error);
    free(binary);
    if (*from_cache)
        return true;

    discard(build);
    if (!from_source(build, error) || !(binary = pb_ProgramBinary(build->handle, &size, error)))
        return false;
    if (size)
        pb_CacheStore("programs", key, (pb_Bytes){binary, size});
    free(binary);
    return true;
}

static bool build_content(Build *build, pb_Origin origin, pb_Program *program, pb_Error *error) {
    pb_Queue *queue = build->queue;
    *program = (pb_Program){.digest = pb_Digest(0, build->content.data, build->content.size)};
    uint64_t digest = pb_Digest(program->digest, build->options, strlen(build->options));
    for (int slot = 0; slot < PB_KEPT_PROGRAMS; slot++)
        if (queue->programs[slot].digest == digest &&
            (program->handle = queue->programs[slot].program))
            return true;

    double start = pb_Now();
    bool built = origin == PB_BUILT_IN      ? from_built_in(build, error)
                 : origin == PB_USER_BINARY ? from_binary(build, build->content, error)
                 : origin == PB_SHIPPED && queue->use_cache
                     ? through_cache(build, digest, &program->from_cache, error)
                     : from_source(build, error);
    pb_Trace(queue->trace, PB_HOST_TRACK, "build", start, pb_Now());
    if (!built) {
        discard(build);
        return false;
    }
    size_t slot = queue->programs_built++ % PB_KEPT_PROGRAMS;
    if (queue->programs[slot].program)
        clReleaseProgram(queue->programs[slot].program);
    queue->programs[slot].digest = digest;
    queue->programs[slot].program = program->handle = build->handle;
    return true;
}

static bool build_source(Build *build, pb_Origin origin, pb_Program *program, pb_Error *error) {
    char *text = origin == PB_USER_SOURCE ? pb_ReadText(build->name, error) : nullptr;
    char *source =
        text || origin == PB_SHIPPED ? pb_ExpandSource(build->name, text, error) : nullptr;
    free(text);
    if (!source)
        return false;
    build->source = source;
    build->content = (pb_Bytes){source, strlen(source)};
    bool built = build_content(build, origin, program, error);
    free(source);
    return built;
}

bool pb_BuildProgram(pb_Queue *queue, pb_Origin origin, const char *name, const char *options,
                     pb_Program *program, pb_Error *error) {
    Build build = {.queue = queue, .name = name, .options = options};
    bool is_source = origin == PB_SHIPPED || origin == PB_USER_SOURCE;
    /* Some drivers print a bare count of warnings. -Werror brings their text out in the log. */
    char quietly[2048];
    if (is_source && !strstr(options, "-Werror") && pb_Print(quietly, "-w %s", options))
        build.options = quietly;
    if (is_source)
        return build_source(&build, origin, program, error);

    pb_File file = {};
    if (origin == PB_USER_BINARY && !pb_MapFile(name, &file, error))
        return false;
    build.content = file.path ? (pb_Bytes){file.data, file.size} : (pb_Bytes){name, strlen(name)};
    bool built = build_content(&build, origin, program, error);
    pb_UnmapFile(&file);
    return built;
}

/* Clang counts its errors on standard error, where a probe's would look like a fault. */
static bool build_quietly(Build *build, pb_Error *error) {
    int errors = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    bool muted = errors >= 0 && nowhere >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
    bool built = build_source(build, PB_SHIPPED, &(pb_Program){}, error);
    if (muted)
        dup2(errors, STDERR_FILENO);
    close(errors);
    close(nowhere);
    return built;
}

bool pb_TryCompiling(pb_Queue *queue, const char *name, bool *compiles, pb_Error *error) {
    Build build = {.queue = queue, .name = name, .options = ""};
    build.rejected = queue->rejected_probe && strcmp(queue->rejected_probe, name) == 0;
    *compiles = !build.rejected && build_quietly(&build, error);
    if (build.rejected)
        queue->rejected_probe = name;
    return *compiles || build.rejected;
}
