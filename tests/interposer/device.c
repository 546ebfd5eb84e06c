/* A lesser device. Each limit is both reported and enforced.
 *
 *   GROUP=N, KERNEL_GROUP=N           work-items in a group, for the device or for any built kernel
 *   FLAT=1                            groups are N x 1 x 1
 *   LOCAL=N, CONSTANT=N, BUFFER=N     bytes of local memory, of constant memory, in one buffer
 *   KERNEL_LOCAL=N                    bytes of local memory that any kernel uses; PoCL 5 says 0
 *   NO_IMAGES=1, NO_NAN=1
 *   EMBEDDED=1                        no extensions (program.c refuses doubles and long integers)
 *   GPU=1                             a GPU with memory of its own
 *   NAME=TEXT, DRIVER=TEXT
 *   EMPTY_PLATFORM=1                  a platform with no devices comes first */
#include "interposer.h"

#include <stdio.h>

static char empty_platform;

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    ENTER();
    if (!SETTING(EMPTY_PLATFORM))
        return REAL(clGetPlatformIDs)(room, platforms, count);
    platforms[0] = (cl_platform_id)&empty_platform;
    if (REAL(clGetPlatformIDs)(room - 1, platforms + 1, count) != CL_SUCCESS)
        *count = 0;
    ++*count;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count) {
    ENTER();
    if (platform == (cl_platform_id)&empty_platform)
        return CL_DEVICE_NOT_FOUND;
    return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
}

static void change_text(cl_device_info what, char *answer, size_t size) {
    const char *text = what == CL_DEVICE_NAME         ? SETTING(NAME)
                       : what == CL_DRIVER_VERSION    ? SETTING(DRIVER)
                       : !SETTING(EMBEDDED)           ? nullptr
                       : what == CL_DEVICE_EXTENSIONS ? ""
                       : what == CL_DEVICE_PROFILE    ? "EMBEDDED_PROFILE"
                                                      : nullptr;
    if (text)
        snprintf(answer, size, "%s", text);
}

static void change_number(cl_device_info what, void *answer, size_t size) {
    const struct {
        cl_device_info what;
        const char *is_set;
        cl_ulong value;
    } changes[] = {
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, SETTING(GROUP), NUMBER(GROUP)},
        {CL_DEVICE_LOCAL_MEM_SIZE, SETTING(LOCAL), NUMBER(LOCAL)},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, SETTING(CONSTANT), NUMBER(CONSTANT)},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, SETTING(BUFFER), NUMBER(BUFFER)},
        {CL_DEVICE_IMAGE_SUPPORT, SETTING(NO_IMAGES), CL_FALSE},
        {CL_DEVICE_SINGLE_FP_CONFIG, SETTING(NO_NAN), CL_FP_ROUND_TO_NEAREST},
        {CL_DEVICE_COMPILER_AVAILABLE, SETTING(NO_COMPILER), CL_FALSE},
        {CL_DEVICE_PROFILING_TIMER_RESOLUTION, SETTING(RESOLUTION), NUMBER(RESOLUTION)},
        {CL_DEVICE_TYPE, SETTING(GPU), CL_DEVICE_TYPE_GPU},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, SETTING(GPU), CL_FALSE},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, SETTING(GPU), 1},
    };
    for (size_t index = 0; index < sizeof changes / sizeof *changes; index++)
        if (changes[index].what == what && changes[index].is_set)
            memcpy(answer, &changes[index].value, size); /* Little-endian hosts only. */
}

static size_t lowered(size_t value, size_t limit) {
    return limit && limit < value ? limit : value;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, ANSWER) {
    ENTER();
    cl_int code = REAL(clGetDeviceInfo)(device, what, size, answer, answer_size);
    if (code != CL_SUCCESS || !answer)
        return code;
    change_text(what, answer, size);
    change_number(what, answer, size);
    size_t *items = answer;
    for (int axis = 0; what == CL_DEVICE_MAX_WORK_ITEM_SIZES && axis < 3; axis++)
        items[axis] = lowered(items[axis], axis && SETTING(FLAT) ? 1 : NUMBER(GROUP));
    return code;
}

static size_t lowered_group(size_t items) {
    return lowered(lowered(items, NUMBER(GROUP)), NUMBER(KERNEL_GROUP));
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, ANSWER) {
    ENTER();
    cl_int code = REAL(clGetKernelWorkGroupInfo)(kernel, device, what, size, answer, answer_size);
    if (code == CL_SUCCESS && what == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)answer = lowered_group(*(size_t *)answer);
    if (code == CL_SUCCESS && what == CL_KERNEL_LOCAL_MEM_SIZE && SETTING(KERNEL_LOCAL))
        *(cl_ulong *)answer = NUMBER(KERNEL_LOCAL);
    return code;
}

cl_int check_launch(cl_kernel kernel, cl_uint dimensions, const size_t *local) {
    size_t items = 1;
    for (cl_uint axis = 0; local && axis < dimensions; axis++)
        items *= local[axis];
    if (local && SETTING(FLAT) && items != local[0])
        return CL_INVALID_WORK_ITEM_SIZE;
    if (lowered_group(items) < items)
        return CL_INVALID_WORK_GROUP_SIZE;

    cl_ulong bytes;
    cl_int code = REAL(clGetKernelWorkGroupInfo)(kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE,
                                                 sizeof bytes, &bytes, nullptr);
    return code == CL_SUCCESS && lowered(bytes, NUMBER(LOCAL)) < bytes ? CL_OUT_OF_RESOURCES : code;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint place, size_t size, const void *value) {
    ENTER();
    cl_kernel_arg_address_qualifier space = 0;
    size_t bytes = 0;
    if (SETTING(CONSTANT))
        clGetKernelArgInfo(kernel, place, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           nullptr);
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        clGetMemObjectInfo(*(const cl_mem *)value, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    if (bytes > NUMBER(CONSTANT))
        return CL_OUT_OF_RESOURCES;
    return REAL(clSetKernelArg)(kernel, place, size, value);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *data,
                      cl_int *code) {
    ENTER_CREATING(code);
    if (lowered(size, NUMBER(BUFFER)) < size)
        return refuse(code, CL_INVALID_BUFFER_SIZE);
    if (flags == (CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR))
        data = fenced(data, size);
    return created(REAL(clCreateBuffer)(context, flags, size, data, code));
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *data, cl_int *code) {
    ENTER_CREATING(code);
    if (SETTING(NO_IMAGES))
        return refuse(code, CL_INVALID_OPERATION);
    return created(REAL(clCreateImage)(context, flags, format, shape, data, code));
}
