/* The table that a batch ends with. */
#include "batch.h"

#include "../lib/table.h"
#include "support/record.h"
#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>

const json_t *worst_record(const Row *row) {
    const json_t *worst = json_array_get(row->records, 0);
    size_t index;
    json_t *record;
    json_array_foreach(row->records, index, record) {
        if (combine_statuses(pb_ExitStatus(worst), pb_ExitStatus(record)) != pb_ExitStatus(worst))
            worst = record;
    }
    return worst;
}

/* One run's own median and interval, or those of several runs' medians. NaN if there is no time. */
static pb_Summary summarise(const Row *row) {
    const json_t *worst = worst_record(row);
    pb_Summary summary = {.median = pb_NumberField(worst, "kernel_ms.median"),
                          .ci_low = pb_NumberField(worst, "kernel_ms.ci_low"),
                          .ci_high = pb_NumberField(worst, "kernel_ms.ci_high")};
    if (isnan(summary.median) || json_array_size(row->records) == 1)
        return summary;
    double *medians = calloc(json_array_size(row->records), sizeof(double));
    size_t count = 0, index;
    json_t *record;
    json_array_foreach(row->records, index, record) {
        medians[count] = pb_NumberField(record, "kernel_ms.median");
        count += !isnan(medians[count]);
    }
    summary = pb_Summarise(medians, count);
    free(medians);
    return summary;
}

/* The time of `base` for each problem that it passed. */
static json_t *find_baselines(const Lane *lane) {
    json_t *baselines = json_object();
    for (const Row *row = lane->rows; row < lane->rows + lane->count; row++)
        if (strcmp(row->of->version, "base") == 0 && pb_HasStatus(worst_record(row), "pass"))
            json_object_set_new(baselines, problem_key(worst_record(row)).text,
                                json_real(summarise(row).median));
    return baselines;
}

static void add_times(json_t *cells, const Row *row, const json_t *baselines) {
    const json_t *record = worst_record(row);
    pb_Summary times = summarise(row);
    const json_t *base = json_object_get(baselines, problem_key(record).text);
    add_number(cells, "%.4g", times.median);
    if (isnan(times.ci_low))
        ADD_WORDS(cells, "");
    else
        add_cell(cells, "%.4g to %.4g", times.ci_low, times.ci_high);
    ADD_WORDS(cells, pb_Figure(pb_NumberField(record, "work.pixels") / times.median / 1e3, "").text,
              pb_Figure(pb_NumberField(record, "work.operations") / times.median / 1e6, "").text);
    add_number(cells, "%.2fx",
               base && pb_HasStatus(record, "pass") ? json_real_value(base) / times.median : NAN);
    ADD_WORDS(cells, pb_Figure(100 * pb_NumberField(record, "limit_ms") / times.median, "%").text);
}

static Path device_tag(const json_t *device) {
    return make_path("%s %.0f", pb_TextField(device, "type"), pb_NumberField(device, "index"));
}

static Path lane_tag(const Lane *lane) {
    const Site *site = &lane->site;
    bool is_default = strcmp(site->platform.text, "default") == 0;
    if (!site->is_remote && is_default && lane->batch->lane_count == 1)
        return (Path){""};
    return make_path("%s%s%s", site->is_remote ? site->remote.host : "local", is_default ? "" : ":",
                     is_default ? "" : site->platform.text);
}

static void add_lane(json_t *table, const Lane *lane) {
    json_auto_t *baselines = find_baselines(lane);
    for (const Row *row = lane->rows; row < lane->rows + lane->count; row++) {
        const json_t *record = worst_record(row);
        if (!record)
            continue;
        json_t *cells = ADD_WORDS(add_row(table), row->of->benchmark, row->of->version);
        add_cell(cells, "%s", row->of->input->dataset.name.text);
        add_cell(cells, "%s", join_with(row->caption, " ").text);
        add_cell(cells, "%s", lane_tag(lane).text);
        add_cell(cells, "%s",
                 row->device       ? device_tag(row->device).text
                 : row->of->opencl ? "?"
                                   : "host");
        ADD_WORDS(cells, pb_TextField(record, "status"));
        add_times(cells, row, baselines);
        add_cell(cells, "%s", pb_TextField(record, "reason"));
    }
}

/* Devices' names are long, so the table has short tags, and these lines explain them. */
static void add_legend(json_t *legend, const Lane *lane) {
    size_t index;
    json_t *device;
    json_array_foreach(lane->devices, index, device) {
        if (!json_is_object(device))
            continue;
        json_t *cells = ADD_WORDS(add_row(legend), lane_tag(lane).text, device_tag(device).text);
        add_cell(cells, "%s, driver %s", pb_TextField(device, "name"),
                 pb_TextField(device, "driver"));
    }
}

void print_summary(const Batch *batch) {
    json_auto_t *table = json_array(), *legend = json_array();
    ADD_WORDS(add_row(table), "benchmark", "version", "dataset", "case", "machine", "device",
              "status", "ms", "interval", "Mpixel/s", "Gop/s", "speed-up", "of limit", "reason");
    for (const Lane *lane = batch->lanes; lane < batch->lanes + batch->lane_count; lane++) {
        add_lane(table, lane);
        add_legend(legend, lane);
    }
    if (json_array_size(table) == 1)
        return;
    print_table(table, "", "lllllllrlrrrrl", true);
    fputs(json_array_size(legend) > 0 ? "\n" : "", stdout);
    print_table(legend, "", "lll", false);
}
