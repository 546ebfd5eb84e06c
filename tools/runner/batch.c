#include "batch/batch.h"
#include "support/record.h"

#include <stdlib.h>

enum { MAX_REPEATS = 10000, MAX_SHARDS = 1000000, DEFAULT_TIMEOUT_SECONDS = 300 };

static bool read_shard(Batch *batch, pb_Error *error) {
    const char *text = option(batch->arguments, "shard");
    Path copy = make_path("%s", text ? text : "1/1");
    char *second = copy.text, *first = strsep(&second, "/");
    long long shard, count;
    if (!second || !pb_ParseInteger(second, 1, MAX_SHARDS, &count) ||
        !pb_ParseInteger(first, 1, count, &shard))
        return pb_Fail(error, PB_BAD_USAGE, "--shard takes I/N with I from 1 to N, not \"%s\"",
                       text);
    batch->shard = (int)shard;
    batch->shard_count = (int)count;
    return true;
}

static bool read_options(Batch *batch, pb_Error *error) {
    const Arguments *arguments = batch->arguments;
    if (option(arguments, "resume") && !option(arguments, "output"))
        return pb_Fail(error, PB_BAD_USAGE, "--resume needs -o FILE, the results to go on from");
    return count_option(arguments, "repeat", MAX_REPEATS, &batch->repeats, error) &&
           positive_option(arguments, "timeout", &batch->timeout, error) &&
           read_shard(batch, error);
}

static bool open_lanes(Batch *batch, pb_Error *error) {
    const Arguments *arguments = batch->arguments;
    json_auto_t *hosts = option_items(arguments, "host");
    size_t count = PB_MAX(json_array_size(hosts), 1);
    batch->lanes = calloc(count, sizeof(Lane));
    while (batch->lane_count < count) {
        const char *host = word_at(hosts, batch->lane_count), *benchmark;
        Lane *lane = &batch->lanes[batch->lane_count++];
        lane->batch = batch;
        if (!open_site(&lane->site, host, operand(arguments, 0), arguments, error))
            return false;
        json_t *description;
        json_object_foreach(batch->matrix.descriptions, benchmark, description) {
            if (!build_executable(benchmark, lane->site.platform.text, error))
                return false;
        }
    }
    return true;
}

/* A swept name that is no benchmark's option must be some version's setting. */
static bool check_swept_settings(const Batch *batch, pb_Error *error) {
    json_auto_t *known = json_array();
    const char *name;
    json_t *value;
    for (const Lane *lane = batch->lanes; lane < batch->lanes + batch->lane_count; lane++) {
        if (lane->lacks_devices)
            return true;
        json_object_foreach(lane->settings, name, value) {
            add_items(known, name);
        }
    }
    FOR_EACH_WORD(name, batch->matrix.settings) {
        if (!has_word(known, name))
            return pb_Fail(error, PB_BAD_USAGE,
                           "cannot sweep \"%s\": it is no option (see `parboil describe`), "
                           "and these cases' settings are: %s",
                           name, join_words(known).text);
    }
    return true;
}

static bool check_label(const Batch *batch, pb_Error *error) {
    return !option(batch->arguments, "label") ||
           (batch->lane_count == 1 && json_array_size(batch->lanes->devices) <= 1) ||
           pb_Fail(error, PB_BAD_USAGE,
                   "--label stands for one device on one host, but this batch has "
                   "several; pick one with --device");
}

static void take_finished(json_t *record, void *records_by_request) {
    json_array_append(json_object_get(records_by_request, pb_TextField(record, "request")), record);
}

static bool resume(Batch *batch, pb_Error *error) {
    json_auto_t *records_by_request = json_object();
    for (const Lane *lane = batch->lanes; lane < batch->lanes + batch->lane_count; lane++)
        for (const Row *row = lane->rows; row < lane->rows + lane->count; row++)
            json_object_set(records_by_request, row->request.text, row->records);
    return read_results(batch->results.path, take_finished, records_by_request, error);
}

static bool conclude(const Batch *batch, pb_Error *error) {
    pb_Status status = PB_SKIPPED;
    size_t count = 0, failures = 0;
    for (const Lane *lane = batch->lanes; lane < batch->lanes + batch->lane_count; lane++) {
        for (const Row *row = lane->rows; row < lane->rows + lane->count; row++, count++) {
            pb_Status worst = pb_ExitStatus(worst_record(row));
            status = combine_statuses(status, worst);
            failures += worst != PB_DONE && worst != PB_SKIPPED;
        }
    }
    if (status == PB_SKIPPED)
        return pb_Fail(error, status, "no case ran: %s",
                       count ? "all were skipped" : "this shard has none; use fewer shards");
    return status == PB_DONE || pb_Fail(error, status, "%zu of %zu cases failed", failures, count);
}

static bool prepare(Batch *batch, pb_Error *error) {
    const Arguments *arguments = batch->arguments;
    if (!read_options(batch, error) || !make_matrix(&batch->matrix, arguments, error))
        return false;
    if (batch->matrix.count == 0)
        return pb_Fail(error, PB_BAD_USAGE, "no benchmark has both that version and that dataset");
    return open_lanes(batch, error) && in_parallel(batch, plan_lane, error) &&
           check_swept_settings(batch, error) && check_label(batch, error) &&
           open_results(&batch->results, option(arguments, "output"), error) &&
           (!option(arguments, "resume") || resume(batch, error));
}

static bool run_batch(const Arguments *arguments, pb_Error *error) {
    Batch batch = {arguments, .repeats = 1, .timeout = DEFAULT_TIMEOUT_SECONDS};
    bool ok = prepare(&batch, error);
    if (ok) {
        ok = run_rows(&batch, error);
        if (!option(arguments, "json"))
            print_summary(&batch);
        if (!ok && batch.results.path)
            pb_SetError(error, error->status, "%s; --resume runs what is missing", error->message);
        ok = ok && conclude(&batch, error);
    }
    for (size_t index = 0; index < batch.lane_count; index++)
        free_lane(&batch.lanes[index]);
    free(batch.lanes);
    free_matrix(&batch.matrix);
    close_results(&batch.results);
    return ok;
}

static const Option options[] = {
    {"benchmark", "A,B", "Only these benchmarks", 0, false},
    {"version", "A,B", "Only these versions", 0, false},
    {"dataset", "A,B", "These datasets (default)", 0, false},
    {"device", "A,B", "Only these devices", 0, false},
    {"platform", "NAME[-VERSION]", "Only this OpenCL platform's devices", 0, false},
    {"host", "NAME[:PLATFORM]", "Run there, over SSH; can be repeated; `local` is here", 0, false},
    {"sweep", "NAME=A,B", "Cross an option's or a setting's values; can be repeated", 0, false},
    {"suite", "NAME|FILE", "Take the cases from a suite", 0, false},
    {"repeat", "N", "Run each case in N processes, interleaved", 0, false},
    {"timeout", "SECONDS", "Give up on a case after this long (300)", 0, false},
    {"output", "FILE", "Append each record as it finishes", 'o', false},
    {"resume", nullptr, "Run only what that file lacks", 0, false},
    {"shard", "I/N", "Run part I of N, counting from 1", 0, false},
    {"json", nullptr, "Print the records in place of the table", 0, false},
    {},
};

const Command batch_command = {
    .name = "batch",
    .operands = "[PLATFORM]",
    .most = 1,
    .summary = "Time many cases, on every device and on other machines",
    .options = options,
    .shared = HOST_OPTIONS CASE_OPTIONS,
    .benchmark_options = true,
    .run = run_batch,
};
