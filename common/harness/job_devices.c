/* `devices`: each device, its limits, and what will be skipped on it. */
#include "harness/describe.h"
#include "harness/jobs.h"
#include "opencl/devices.h"
#include "support/record.h"
#include "support/text.h"

#include <stdlib.h>

static json_t *describe_with_limits(const pb_Device *device) {
    json_t *description = pb_DescribeDevice(device);
    json_object_update_new(
        description,
        json_pack("{so si sI s[III] sI sI sI sI sb sb sb sb sb sb}", "version",
                  pb_JsonText(device->version), "compute_units", device->compute_units, "max_group",
                  (json_int_t)device->max_group, "max_items", (json_int_t)device->max_items[0],
                  (json_int_t)device->max_items[1], (json_int_t)device->max_items[2],
                  "local_memory", (json_int_t)device->local_memory, "constant_memory",
                  (json_int_t)device->constant_memory, "max_buffer", (json_int_t)device->max_buffer,
                  "global_memory", (json_int_t)device->global_memory, "images", device->has_images,
                  "nan", device->has_nan, "fp16", device->lists_half, "fp64", device->has_double,
                  "int64", device->has_int64, "compiler", device->has_compiler));
    return description;
}

static void print_device(const pb_Device *device) {
    char text[4096];
    pb_Print(text,
             "%d  %s (%s)\n"
             "   platform     %s\n"
             "   driver       %s; %s\n"
             "   work-groups  %zu items, within %zux%zux%zu; %d compute units\n"
             "   memory       %.0f MiB in buffers of up to %.0f MiB; "
             "%.0f KiB local, %.0f KiB constant\n",
             device->index, device->name, pb_DeviceTypeName(device->type), device->platform,
             device->driver, device->version, device->max_group, device->max_items[0],
             device->max_items[1], device->max_items[2], device->compute_units,
             (double)device->global_memory / (1 << 20), (double)device->max_buffer / (1 << 20),
             (double)device->local_memory / 1024, (double)device->constant_memory / 1024);
    if (device->has_images)
        pb_Append(text, "   images       up to %zux%zu\n", device->max_image[0],
                  device->max_image[1]);
    const struct {
        bool lacking;
        const char *what;
    } skips[] = {
        {!device->has_compiler, "all but --binary and --builtin: it has no compiler"},
        {!device->has_images, "versions and settings that read images: it has no image support"},
        {!device->has_nan, "inputs that hold NaN or infinity: it does not support them"},
        {!device->lists_half, "half arithmetic, unless it compiles: cl_khr_fp16 is not listed"},
    };
    for (size_t index = 0; index < PB_COUNT(skips); index++)
        if (skips[index].lacking)
            pb_Append(text, "   skips        %s\n", skips[index].what);
    pb_PrintPlain(stdout, text);
}

pb_Status pb_DevicesJob(const pb_Request *request, json_t *) {
    const char *platform = request->parameters->platform, *choice = request->parameters->device;
    pb_Device chosen;
    pb_DeviceList list;
    pb_Error error;
    if (!pb_ChooseDevice(platform, choice, &chosen, &error) || !pb_ListDevices(&list, &error))
        return pb_ComplainAs("devices", &error);

    json_t *descriptions = json_array();
    for (const pb_Device *device = list.devices; device < list.devices + list.count; device++) {
        if (choice ? device->index != chosen.index : !pb_IsOnPlatform(device, platform))
            continue;
        if (request->json)
            json_array_append_new(descriptions, describe_with_limits(device));
        else
            print_device(device);
    }
    if (request->json)
        pb_PrintJson(descriptions);
    else if (!choice && list.count > 1)
        printf("\nThe default is device %d.\n", chosen.index);
    json_decref(descriptions);
    free(list.devices);
    return PB_DONE;
}
