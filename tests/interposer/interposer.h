/* A library for LD_PRELOAD that makes a sound OpenCL driver act as a small or a broken one.
 * Variables named INTERPOSER_* steer it; each file lists its own. tests/interposed.py builds it. */
#ifndef INTERPOSER_H
#define INTERPOSER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* The driver's own function. */
#define REAL(function) ((typeof(&(function)))dlsym(RTLD_NEXT, #function))

#define SETTING(name) getenv("INTERPOSER_" #name)
#define NUMBER(name) number_in(SETTING(name))

/* Every function starts with one of these, which count the call and may fail it. */
#define ENTER()                                                                                    \
    if (must_fail(__func__))                                                                       \
    return CL_OUT_OF_RESOURCES
#define ENTER_CREATING(code)                                                                       \
    if (must_fail(__func__))                                                                       \
    return refuse(code, CL_OUT_OF_RESOURCES)

/* The parameters that end every query, and every command. */
#define ANSWER size_t size, void *answer, size_t *answer_size
#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event

unsigned long long number_in(const char *setting); /* 0 for one that is not set. */
bool must_fail(const char *function);
void *refuse(cl_int *code, cl_int why);

/* Counts an object, if there is one, until it is released. */
void *created(void *object);

/* Where a buffer that kernels only read is to lie. */
void *fenced(void *data, size_t size);

/* What a device with the lowered limits would answer to a launch. */
cl_int check_launch(cl_kernel kernel, cl_uint dimensions, const size_t *local);

#endif
