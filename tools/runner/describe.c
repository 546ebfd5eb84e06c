#include "lib/jobs.h"
#include "lib/table.h"
#include "support/files.h"
#include "support/record.h"

#include <stdlib.h>

static void print_items(const char *heading, const json_t *items, const char *prefix,
                        const char *field) {
    json_auto_t *table = json_array();
    size_t index;
    json_t *item;
    json_array_foreach(items, index, item) {
        json_t *row = add_row(table);
        add_cell(row, "%s%s", prefix, pb_TextField(item, "name"));
        ADD_WORDS(row, pb_TextField(item, field));
    }
    printf("\n%s:\n", heading);
    print_table(table, "  ", "ll", false);
}

static bool print_benchmark(const char *benchmark, pb_Error *error) {
    json_auto_t *description = describe_benchmark(benchmark, error);
    char *prose = description
                      ? pb_ReadText(in_root("benchmarks/%s/DESCRIPTION", benchmark).text, error)
                      : nullptr;
    if (!prose)
        return false;
    printf("%s\n\n%s", benchmark, prose);
    free(prose);
    print_items("Versions", pb_Field(description, "versions"), "", "description");
    print_items("Options", pb_Field(description, "options"), "--", "help");

    json_auto_t *datasets = ADD_WORDS(list_datasets(benchmark), "random:WxH");
    fputs("\nDatasets:\n  ", stdout);
    pb_PrintPlain(stdout, join_words(datasets).text);
    putchar('\n');
    return true;
}

static bool describe(const Arguments *arguments, pb_Error *error) {
    json_auto_t *benchmarks =
        operand(arguments, 0) ? json_incref(arguments->operands) : list_benchmarks();
    const char *benchmark;
    FOR_EACH_WORD(benchmark, benchmarks) {
        fputs(benchmark_index > 0 ? "\n\n" : "", stdout);
        if (!print_benchmark(benchmark, error))
            return false;
    }
    return true;
}

const Command describe_command = {
    .name = "describe",
    .operands = "[BENCHMARK]",
    .most = 1,
    .summary = "Show a benchmark's versions, options and datasets",
    .run = describe,
};
