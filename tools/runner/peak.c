#include "lib/jobs.h"

static bool peak(const Arguments *arguments, pb_Error *error) {
    return perform_task((Names){"peak", .platform = operand(arguments, 0)}, arguments, error);
}

const Command peak_command = {
    .name = "peak",
    .operands = "[PLATFORM]",
    .most = 1,
    .summary = "Measure a device's bandwidth, arithmetic rates and launch time",
    .shared = HOST_OPTIONS DEVICE_OPTIONS "clock json",
    .run = peak,
};
