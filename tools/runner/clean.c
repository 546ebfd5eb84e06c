#include "lib/jobs.h"

static bool clean(const Arguments *arguments, pb_Error *error) {
    const char *benchmark = operand(arguments, 0), *version = operand(arguments, 1);
    const char *platform = operand(arguments, 2) ? operand(arguments, 2) : "default";
    if (!check_benchmark(benchmark, error) || !check_platform(platform, error))
        return false;
    /* A benchmark that does not build cannot name its versions, but can still be cleaned. */
    if (version && !check_version(benchmark, version, error) && error->status != PB_BUILD_FAILED)
        return false;
    return is_installed() || make_target(platform, make_path("clean-%s", benchmark).text, error);
}

const Command clean_command = {
    .name = "clean",
    .operands = "BENCHMARK [VERSION [PLATFORM]]",
    .least = 1,
    .most = 3,
    .summary = "Remove what was built for a benchmark",
    .run = clean,
};
