#include "lib/command.h"
#include "lib/tree.h"

static bool list(const Arguments *, pb_Error *) {
    json_auto_t *benchmarks = list_benchmarks();
    const char *benchmark;
    puts("Benchmarks:");
    FOR_EACH_WORD(benchmark, benchmarks) {
        printf("  %s\n", benchmark);
    }
    return true;
}

const Command list_command = {
    .name = "list",
    .operands = "",
    .summary = "List the benchmarks",
    .run = list,
};
