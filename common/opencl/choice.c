/* What --device and --platform mean, and the context of the device that they choose. */
#include "opencl/devices.h"

#include "opencl/calls.h"

#include <parboil.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const type_names[] = {"gpu", "cpu", "accelerator"};

const char *pb_DeviceTypeName(pb_DeviceType type) {
    return type_names[type];
}

static bool has_platform_name(const pb_Device *device, const char *name) {
    return strcasestr(device->platform, name) || strcasestr(device->platform_version, name);
}

bool pb_IsOnPlatform(const pb_Device *device, const char *platform) {
    if (!platform || has_platform_name(device, platform))
        return true;
    const char *dash = strrchr(platform, '-');
    if (!dash)
        return false;
    char name[sizeof device->platform];
    snprintf(name, sizeof name, "%.*s", (int)(dash - platform), platform);
    return has_platform_name(device, name) && strcasestr(device->platform_version, dash + 1);
}

static bool matches(const pb_Device *device, const char *choice) {
    if (*choice && !choice[strspn(choice, "0123456789")])
        return strtol(choice, nullptr, 10) == device->index;
    for (pb_DeviceType type = PB_GPU; type <= PB_ACCELERATOR; type++)
        if (strcasecmp(choice, type_names[type]) == 0)
            return device->type == type;
    return strcasestr(device->name, choice);
}

static const pb_Device *find(const pb_DeviceList *list, const char *platform, const char *choice) {
    for (const pb_Device *device = list->devices; device < list->devices + list->count; device++)
        if (pb_IsOnPlatform(device, platform) && matches(device, choice))
            return device;
    return nullptr;
}

static void explain_no_match(const pb_DeviceList *list, const char *platform, const char *choice,
                             pb_Error *error) {
    pb_SetError(error, PB_BAD_USAGE, "no device matches");
    if (choice)
        pb_SetError(error, PB_BAD_USAGE, "%s --device \"%s\"", error->message, choice);
    if (platform)
        pb_SetError(error, PB_BAD_USAGE, "%s --platform \"%s\"", error->message, platform);
    pb_SetError(error, PB_BAD_USAGE, "%s. The devices are:", error->message);
    for (const pb_Device *device = list->devices; device < list->devices + list->count; device++)
        pb_SetError(error, PB_BAD_USAGE, "%s\n  %d  %s (%s, on %s)", error->message, device->index,
                    device->name, type_names[device->type], device->platform);
}

bool pb_ChooseDevice(const char *platform, const char *choice, pb_Device *device, pb_Error *error) {
    pb_DeviceList list;
    if (!pb_ListDevices(&list, error))
        return false;
    if (choice && strcmp(choice, "-") == 0)
        choice = nullptr;
    const pb_Device *found = find(&list, platform, choice ? choice : "gpu");
    if (!found && !choice)
        found = find(&list, platform, "");
    if (found)
        *device = *found;
    else
        explain_no_match(&list, platform, choice, error);
    free(list.devices);
    return found != nullptr;
}

bool pb_CreateContext(const pb_Device *device, cl_context *context, pb_Error *error) {
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)device->platform_id, 0};
    cl_int code;
    *context = clCreateContext(properties, 1, &device->id, nullptr, nullptr, &code);
    return pb_Succeeded(code, "clCreateContext", error);
}

pb_Context *pb_InitOpenCLContext(const struct pb_Parameters *parameters) {
    pb_Error error = {PB_RUN_FAILED, "out of memory"};
    pb_Device device;
    pb_Context *context = malloc(sizeof *context);
    if (context && pb_ChooseDevice(parameters->platform, parameters->device, &device, &error) &&
        pb_CreateContext(&device, &context->clContext, &error)) {
        context->clPlatformId = device.platform_id;
        context->clDeviceId = device.id;
        return context;
    }
    fprintf(stderr, "%s\n", error.message);
    free(context);
    return nullptr;
}

void pb_ReleaseContext(pb_Context *context) {
    pb_SetOpenCL(nullptr, nullptr);
    if (context)
        clReleaseContext(context->clContext);
    free(context);
}
