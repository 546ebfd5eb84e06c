#include "lib/jobs.h"

static bool tune(const Arguments *arguments, pb_Error *error) {
    Names names = {"tune", operand(arguments, 0), option(arguments, "version"),
                   operand(arguments, 1), operand(arguments, 2)};
    return perform_task(names, arguments, error);
}

static const Option options[] = {
    {"version", "VERSION", "The version to tune (opencl_tuned)", 0, false},
    {"budget", "SECONDS", "How long to search (60)", 0, true},
    {},
};

const Command tune_command = {
    .name = "tune",
    .operands = "BENCHMARK DATASET [PLATFORM]",
    .least = 2,
    .most = 3,
    .summary = "Search for a device's fastest settings, and keep them for later runs",
    .options = options,
    .shared =
        HOST_OPTIONS DEVICE_OPTIONS PROBLEM_OPTIONS "build-options timeout clock verbose json",
    .benchmark_options = true,
    .run = tune,
};
