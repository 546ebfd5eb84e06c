/* A lesser compiler, or none.
 *
 *   EMBEDDED=1      sources may not use doubles or long integers
 *   NO_COMPILER=1
 *   BUILTIN=FILE    the kernels in this source, which needs no options, are offered as built-in */
#include "interposer.h"

#include <stdio.h>

#define WITH_VECTORS(type) #type " " #type "2 " #type "3 " #type "4 " #type "8 " #type "16 "

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code) {
    ENTER_CREATING(code);
    if (SETTING(NO_COMPILER))
        return refuse(code, CL_COMPILER_NOT_AVAILABLE);
    const char *restricted[] = {"#pragma GCC poison " WITH_VECTORS(long) WITH_VECTORS(ulong)
                                    WITH_VECTORS(double) "\n",
                                texts[0]};
    return created(SETTING(EMBEDDED)
                       ? REAL(clCreateProgramWithSource)(context, 2, restricted, nullptr, code)
                       : REAL(clCreateProgramWithSource)(context, count, texts, lengths, code));
}

/* Holding an argument to the constant memory takes knowing its address space. */
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
    ENTER();
    char all[4096];
    snprintf(all, sizeof all, "%s%s", options ? options : "",
             SETTING(CONSTANT) ? " -cl-kernel-arg-info" : "");
    return REAL(clBuildProgram)(program, count, devices, all, notify, data);
}

static bool has_kernels(cl_program program, const char *wanted) {
    char names[1024], list[1024];
    if (REAL(clGetProgramInfo)(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, nullptr))
        return false;
    snprintf(list, sizeof list, "%s", wanted);
    for (char *rest = list, *name; (name = strsep(&rest, ";"));)
        if (!strstr(names, name))
            return false;
    return true;
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                             const cl_device_id *devices, const char *names,
                                             cl_int *code) {
    ENTER_CREATING(code);
    const char *path = SETTING(BUILTIN);
    FILE *file = path ? fopen(path, "r") : nullptr;
    if (!file)
        return refuse(code, CL_INVALID_VALUE);
    char *text = nullptr;
    size_t room;
    getdelim(&text, &room, 0, file);
    fclose(file);
    cl_program program =
        REAL(clCreateProgramWithSource)(context, 1, (const char **)&text, nullptr, code);
    free(text);
    if (REAL(clBuildProgram)(program, count, devices, "", nullptr, nullptr) == CL_SUCCESS &&
        has_kernels(program, names))
        return created(program);
    REAL(clReleaseProgram)(program);
    return refuse(code, CL_INVALID_VALUE);
}
