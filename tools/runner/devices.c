#include "lib/jobs.h"

static bool devices(const Arguments *arguments, pb_Error *error) {
    return perform_task((Names){"devices", .platform = operand(arguments, 0)}, arguments, error);
}

const Command devices_command = {
    .name = "devices",
    .operands = "[PLATFORM]",
    .most = 1,
    .summary = "List the OpenCL devices and what they can do",
    .shared = HOST_OPTIONS "device platform json",
    .run = devices,
};
