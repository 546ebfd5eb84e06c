/* What a plan may know about the OpenCL device that it is made for. */
#ifndef PARBOIL_DEVICE_H
#define PARBOIL_DEVICE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

typedef enum { PB_GPU, PB_CPU, PB_ACCELERATOR } pb_DeviceType;

typedef struct {
    int index; /* As `parboil devices` lists it. */
    cl_platform_id platform_id;
    cl_device_id id;
    pb_DeviceType type;
    char name[256], vendor[256], driver[256], version[256], platform[256], platform_version[256];

    int compute_units;
    int float_lanes;     /* Floats in a native vector: 8 with AVX2, 16 with AVX-512, 1 on GPUs. */
    int ptx_target;      /* 90 for sm_90 where the compiler takes inline PTX; else 0. */
    size_t max_group;    /* Work-items in a group. */
    size_t max_items[3]; /* The same, along each dimension. */
    size_t max_image[2];
    size_t max_arguments; /* Bytes of arguments to one kernel. */
    size_t alignment;     /* Of a sub-buffer's start, in bytes. */
    size_t timer_resolution;
    cl_ulong local_memory, constant_memory, max_buffer, global_memory, cache;
    bool has_images, has_nan, has_int64, has_double, lists_half, has_compiler;
    bool shares_memory; /* With the host, so that buffers need no copying. */
} pb_Device;

#endif
