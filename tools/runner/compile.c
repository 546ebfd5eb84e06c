#include "lib/jobs.h"

/* All of a benchmark's versions are in one executable. */
static bool compile(const Arguments *arguments, pb_Error *error) {
    const char *benchmark = operand(arguments, 0), *version = operand(arguments, 1);
    const char *platform = operand(arguments, 2) ? operand(arguments, 2) : "default";
    if (!build_executable(benchmark, platform, error) ||
        (version && !check_version(benchmark, version, error)))
        return false;
    puts(executable_path(benchmark, platform).text);
    return true;
}

const Command compile_command = {
    .name = "compile",
    .operands = "BENCHMARK [VERSION [PLATFORM]]",
    .least = 1,
    .most = 3,
    .summary = "Build a benchmark's executable, and print its path",
    .run = compile,
};
