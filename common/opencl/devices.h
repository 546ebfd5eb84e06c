/* Finding the OpenCL devices, and choosing one. */
#ifndef PB_DEVICES_H
#define PB_DEVICES_H

#include <parboil/device.h>
#include <parboil/error.h>

typedef struct {
    pb_Device *devices; /* For the caller to free. */
    int count;
} pb_DeviceList;

/* Every device of every platform. Having none is an error that says what to install. */
bool pb_ListDevices(pb_DeviceList *list, pb_Error *error);

/* `platform` and `choice` are the values of --platform and --device, or null. */
bool pb_ChooseDevice(const char *platform, const char *choice, pb_Device *device, pb_Error *error);
bool pb_IsOnPlatform(const pb_Device *device, const char *platform);

const char *pb_DeviceTypeName(pb_DeviceType type);

bool pb_CreateContext(const pb_Device *device, cl_context *context, pb_Error *error);

#endif
