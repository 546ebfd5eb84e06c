/* Asking the drivers what devices there are, and what each can do. */
#include "opencl/devices.h"

#include "opencl/calls.h"

#include <CL/cl_ext.h>
#include <parboil/common.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32, MAX_PLATFORM_DEVICES = 128, MAX_TEXT = 16384, MAX_DIMENSIONS = 16 };

#define HOW_TO_INSTALL                                                                             \
    "Install your device's driver, or PoCL to run on the CPU: `sudo apt install pocl-opencl-icd`"

#define ASK(device, what, answer, error)                                                           \
    pb_Call(error, clGetDeviceInfo, (device)->id, what, sizeof(answer), &(answer), nullptr)

static bool ask_names(pb_Device *device, pb_Error *error) {
    const struct {
        bool of_platform;
        cl_uint what;
        char *answer;
    } questions[] = {
        {false, CL_DEVICE_NAME, device->name},
        {false, CL_DEVICE_VENDOR, device->vendor},
        {false, CL_DRIVER_VERSION, device->driver},
        {false, CL_DEVICE_VERSION, device->version},
        {true, CL_PLATFORM_NAME, device->platform},
        {true, CL_PLATFORM_VERSION, device->platform_version},
    };
    for (size_t index = 0; index < PB_COUNT(questions); index++) {
        char text[MAX_TEXT];
        if (questions[index].of_platform
                ? !pb_Call(error, clGetPlatformInfo, device->platform_id, questions[index].what,
                           sizeof text, text, nullptr)
                : !ASK(device, questions[index].what, text, error))
            return false;
        snprintf(questions[index].answer, sizeof device->name, "%.255s", text + strspn(text, " "));
    }
    return true;
}

static bool ask_limits(pb_Device *device, pb_Error *error) {
    cl_uint units, lanes, alignment_bits;
    size_t items[MAX_DIMENSIONS] = {1, 1, 1};
    if (!ASK(device, CL_DEVICE_MAX_COMPUTE_UNITS, units, error) ||
        !ASK(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, lanes, error) ||
        !ASK(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits, error) ||
        !ASK(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, items, error))
        return false;
    device->compute_units = (int)PB_MAX(units, 1);
    device->float_lanes = (int)PB_MAX(lanes, 1);
    device->alignment = PB_MAX(alignment_bits / 8, 1);
    memcpy(device->max_items, items, sizeof device->max_items);
    return ASK(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group, error) &&
           ASK(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, device->max_image[0], error) &&
           ASK(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT, device->max_image[1], error) &&
           ASK(device, CL_DEVICE_MAX_PARAMETER_SIZE, device->max_arguments, error) &&
           ASK(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION, device->timer_resolution, error) &&
           ASK(device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory, error) &&
           ASK(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, device->constant_memory, error) &&
           ASK(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_buffer, error) &&
           ASK(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->global_memory, error) &&
           ASK(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, device->cache, error);
}

static bool ask_features(pb_Device *device, pb_Error *error) {
    char extensions[MAX_TEXT], profile[64];
    cl_device_type type;
    cl_device_fp_config floats;
    cl_bool images, compiler, unified;
    if (!ASK(device, CL_DEVICE_TYPE, type, error) ||
        !ASK(device, CL_DEVICE_EXTENSIONS, extensions, error) ||
        !ASK(device, CL_DEVICE_PROFILE, profile, error) ||
        !ASK(device, CL_DEVICE_SINGLE_FP_CONFIG, floats, error) ||
        !ASK(device, CL_DEVICE_IMAGE_SUPPORT, images, error) ||
        !ASK(device, CL_DEVICE_COMPILER_AVAILABLE, compiler, error) ||
        !ASK(device, CL_DEVICE_HOST_UNIFIED_MEMORY, unified, error))
        return false;
    device->type = type & CL_DEVICE_TYPE_GPU   ? PB_GPU
                   : type & CL_DEVICE_TYPE_CPU ? PB_CPU
                                               : PB_ACCELERATOR;
    device->has_images = images;
    device->has_compiler = compiler;
    device->has_nan = floats & CL_FP_INF_NAN;
    device->has_int64 =
        strcmp(profile, "FULL_PROFILE") == 0 || strstr(extensions, "cles_khr_int64");
    device->has_double = strstr(extensions, "cl_khr_fp64");
    device->lists_half = strstr(extensions, "cl_khr_fp16");
    device->shares_memory = unified || device->type == PB_CPU;

    /* Other drivers for NVIDIA's cards have this extension too, but take no inline PTX. */
    if (!strstr(device->platform, "NVIDIA") || !strstr(extensions, "cl_nv_device_attribute_query"))
        return true;
    cl_uint major, minor;
    if (!ASK(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, major, error) ||
        !ASK(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, minor, error))
        return false;
    device->ptx_target = (int)(10 * major + minor);
    return true;
}

static bool add_platform(pb_DeviceList *list, cl_platform_id platform, pb_Error *error) {
    cl_device_id ids[MAX_PLATFORM_DEVICES];
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, PB_COUNT(ids), ids, &count);
    if (code == CL_DEVICE_NOT_FOUND)
        return true;
    if (!pb_Succeeded(code, "clGetDeviceIDs", error))
        return false;
    for (cl_uint index = 0; index < PB_MIN(count, PB_COUNT(ids)); index++) {
        pb_Device device = {.index = list->count, .platform_id = platform, .id = ids[index]};
        if (!ask_names(&device, error) || !ask_limits(&device, error) ||
            !ask_features(&device, error))
            return false;
        pb_Device *grown = realloc(list->devices, (list->count + 1) * sizeof device);
        if (!grown)
            return pb_Fail(error, PB_RUN_FAILED, "out of memory");
        list->devices = grown;
        list->devices[list->count++] = device;
    }
    return true;
}

static bool add_platforms(pb_DeviceList *list, pb_Error *error) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int code = clGetPlatformIDs(PB_COUNT(platforms), platforms, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
        return pb_Fail(error, PB_RUN_FAILED,
                       "no OpenCL driver was found in /etc/OpenCL/vendors (or OCL_ICD_VENDORS, if "
                       "set). " HOW_TO_INSTALL);
    if (!pb_Succeeded(code, "clGetPlatformIDs", error))
        return false;
    for (cl_uint index = 0; index < PB_MIN(count, PB_COUNT(platforms)); index++)
        if (!add_platform(list, platforms[index], error))
            return false;
    return list->count ||
           pb_Fail(error, PB_RUN_FAILED,
                   "no installed OpenCL driver offers a device (Mesa's needs RUSTICL_ENABLE set, "
                   "and a GPU's may need access to /dev/dri). " HOW_TO_INSTALL);
}

bool pb_ListDevices(pb_DeviceList *list, pb_Error *error) {
    *list = (pb_DeviceList){};
    if (add_platforms(list, error))
        return true;
    free(list->devices);
    *list = (pb_DeviceList){};
    return false;
}
