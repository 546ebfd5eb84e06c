/* A record, as `run` shows it to people. */
#include "support/record.h"

#include "support/text.h"

#include <math.h>
#include <stdlib.h>

static void print_timers(const json_t *record) {
    static const char *const timers[][2] = {{"IO", "timers.io"},
                                            {"Kernel", "timers.kernel"},
                                            {"Copy", "timers.copy"},
                                            {"Driver", "timers.driver"},
                                            {"Compute", "timers.compute"}};
    for (size_t index = 0; index < PB_COUNT(timers); index++)
        printf("%-10s: %f\n", timers[index][0], pb_NumberField(record, timers[index][1]));
    printf("Timer Wall Time: %f\n\n", pb_NumberField(record, "timers.wall"));
}

static void print_case(const json_t *record) {
    char line[1024];
    pb_Print(line, "%s %s on %s\n  problem       %s (%s)\n", pb_TextField(record, "benchmark"),
             pb_TextField(record, "version"), pb_TextField(record, "device.name"),
             pb_TextField(record, "dataset"), pb_TextField(record, "problem"));
    pb_PrintPlain(stdout, line);
}

static void print_times(const json_t *record) {
    double median = pb_NumberField(record, "kernel_ms.median");
    double samples = pb_NumberField(record, "sample_count");
    double limit = pb_NumberField(record, "limit_ms");
    printf("  kernel time   %.4g ms", median);
    if (samples > 1)
        printf(" (median of %.0f; %s %.4g to %.4g)", samples,
               samples < 6 ? "range" : "95% interval", pb_NumberField(record, "kernel_ms.ci_low"),
               pb_NumberField(record, "kernel_ms.ci_high"));
    printf("\n  host to host  %.4g ms\n", pb_NumberField(record, "total_ms"));
    if (median > 0)
        printf("  rate          %s, %s, %s\n",
               pb_Figure(pb_NumberField(record, "work.pixels") / median / 1e3, " Mpixel/s").text,
               pb_Figure(pb_NumberField(record, "work.bytes") / median / 1e6, " GB/s").text,
               pb_Figure(pb_NumberField(record, "work.operations") / median / 1e6, " Gop/s").text);
    if (median > 0 && !isnan(limit))
        printf("  limit         %.4g ms, set by %s: %s reached\n", limit,
               pb_NumberField(record, "limit.memory_ms") >
                       pb_NumberField(record, "limit.arithmetic_ms")
                   ? "memory"
                   : "arithmetic",
               pb_Figure(100 * limit / median, "%").text);
    if (pb_Field(record, "clock_note"))
        printf("  clock         the %s's; %s\n", pb_TextField(record, "clock"),
               pb_TextField(record, "clock_note"));
    if (strcmp(pb_TextField(record, "settings_source"), "tuned") == 0)
        printf("  settings      tuned earlier on this device\n");
    if (pb_HasStatus(record, "pass"))
        printf("  checked       against the C reference%s\n",
               json_is_true(pb_Field(record, "golden")) ? " and the golden output" : "");
}

static void print_details(const json_t *record) {
    static const char *const details[] = {"device",   "options", "settings", "build_options",
                                          "launches", "kernels", "bands",    "cached"};
    for (size_t index = 0; index < PB_COUNT(details); index++) {
        json_t *field = pb_Field(record, details[index]);
        char *text = json_dumps(field, JSON_ENCODE_ANY | JSON_REAL_PRECISION(4));
        if (text)
            printf("  %-13s %s\n", details[index], text);
        free(text);
    }
}

static const char *verdict(const char *status) {
    if (strcmp(status, "pass") == 0)
        return "Pass";
    if (strcmp(status, "unchecked") == 0)
        return "Output was not checked for correctness";
    return strcmp(status, "mismatch") == 0 ? "Mismatch" : "Run failed!";
}

void pb_PrintRecord(const json_t *record, bool as_json, bool verbose) {
    const char *status = pb_TextField(record, "status");
    if (pb_Field(record, "reason")) {
        fflush(stdout);
        fprintf(stderr, "%s: %s", pb_TextField(record, "benchmark"),
                strcmp(status, "skipped") == 0 ? "skipped: " : "");
        pb_PrintPlain(stderr, pb_TextField(record, "reason"));
        fputc('\n', stderr);
    }
    if (as_json) {
        pb_PrintJson(record);
    } else {
        if (pb_Field(record, "kernel_ms")) {
            print_timers(record);
            print_case(record);
            print_times(record);
        }
        if (verbose)
            print_details(record);
        puts(verdict(status));
    }
    fflush(stdout);
}
