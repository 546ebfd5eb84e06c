/* One host's rows: the matrix on each of its devices, without repeats, cut down to the shard. */
#include "batch.h"

#include "support/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

static json_t *device_options(const Lane *lane, const char *choice) {
    json_t *options = json_object();
    const char *platform = option(lane->batch->arguments, "platform");
    if (platform)
        set_text(options, "platform", platform);
    if (choice)
        set_text(options, "device", choice);
    return options;
}

static bool is_listed(const json_t *devices, const json_t *device) {
    for (size_t index = 0; index < json_array_size(devices); index++)
        if (json_equal(json_array_get(devices, index), device))
            return true;
    return false;
}

/* Where none can be listed, the choice itself stands in for them, so that each case says why. */
static bool add_devices(Lane *lane, const char *choice) {
    json_auto_t *options = device_options(lane, choice);
    json_object_set_new(options, "json", json_true());
    Job job = {lane->batch->matrix.cases[0].benchmark, "devices", .options = options,
               .timeout = lane->batch->timeout};
    json_auto_t *found = ask(&lane->site, job, &lane->error);
    if (found) {
        if (!is_listed(lane->devices, json_array_get(found, 0)))
            json_array_extend(lane->devices, found);
        return true;
    }
    lane->lacks_devices = true;
    json_array_append_new(lane->devices, choice ? json_string_nocheck(choice) : json_null());
    bool is_mistake = lane->error.status == PB_BAD_USAGE && lane->batch->lane_count == 1;
    return !is_mistake && lane->error.status != PB_INTERRUPTED;
}

static bool list_devices(Lane *lane) {
    const Batch *batch = lane->batch;
    bool needed = option(batch->arguments, "device") != nullptr;
    for (size_t index = 0; index < batch->matrix.count; index++)
        needed |= batch->matrix.cases[index].opencl;
    json_auto_t *choices = option_items(batch->arguments, "device");
    for (size_t index = 0; needed && index < PB_MAX(json_array_size(choices), 1); index++)
        if (!add_devices(lane, word_at(choices, index)))
            return false;
    return true;
}

Job row_job(const Lane *lane, const Row *row) {
    return (Job){row->of->benchmark,
                 .version = row->of->version,
                 .dataset = &row->of->input->dataset,
                 .options = row->options,
                 .timeout = lane->batch->timeout,
                 .keeps_errors = !getenv("PROFILER")};
}

static uint64_t digest_text(uint64_t digest, const char *text) {
    return pb_Digest(digest, text, strlen(text) + 1);
}

/* The options' digests are summed, so that their order does not count. */
static uint64_t digest_options(json_t *options) {
    uint64_t sum = 0;
    const char *name;
    json_t *value;
    json_object_foreach(options, name, value) {
        sum += digest_text(digest_text(0, name),
                           json_is_string(value) ? json_string_value(value) : "");
    }
    return sum;
}

/* An edited kernel is another case. A file that cannot be read is the run's to report. */
static uint64_t digest_kernels(const json_t *options) {
    uint64_t digest = 0;
    digest_file(pb_TextField(options, "kernel"), &digest, &(pb_Error){});
    digest_file(pb_TextField(options, "binary"), &digest, &(pb_Error){});
    return digest;
}

/* `tuned` is null, or the settings that `--settings tuned` stands for today. */
static pb_Word digest_request(const Lane *lane, const Row *row, json_t *tuned) {
    const char *parts[] = {
        lane->site.remote.host, lane->site.platform.text, pb_TextField(row->device, "name"),
        row->of->benchmark,     row->of->version,         row->of->input->dataset.name.text};
    uint64_t digest = row->of->input->digest + digest_options(row->options) +
                      digest_kernels(row->options) + digest_options(tuned);
    for (size_t index = 0; index < PB_COUNT(parts); index++)
        digest = digest_text(digest, parts[index]);
    pb_Word request;
    pb_Print(request.text, "%016" PRIx64, digest);
    return request;
}

/* The settings that the row's version has for its problem and device; or null where it cannot say,
 * and the case itself will. `plans` keeps the answers. */
static json_t *find_settings(Lane *lane, const Row *row, json_t *plans) {
    pb_Word request = digest_request(lane, row, nullptr);
    if (!json_object_get(plans, request.text)) {
        json_auto_t *options = json_copy(row->options), *record = nullptr;
        json_object_set_new(options, "plan-only", json_true());
        Job job = row_job(lane, row);
        job.options = options;
        job.unprofiled = job.keeps_errors = true;
        run_case(&lane->site, job, stderr, &record, &lane->error);
        json_object_set(plans, request.text, record);
        json_object_update(lane->settings, pb_Field(record, "settings"));
    }
    return pb_Field(json_object_get(plans, request.text), "settings");
}

static void add_settings(Lane *lane, Row *row, json_t *plans) {
    const json_t *available = find_settings(lane, row, plans);
    const char *given = pb_TextField(row->options, "settings"), *name;
    Phrase list = {""};
    pb_Print(list.text, "%s", strchr(given, '=') ? given : "");
    json_t *value;
    json_object_foreach(row->of->settings, name, value) {
        if (available && !json_object_get(available, name))
            continue;
        Path setting = make_path("%s=%s", name, json_string_value(value));
        pb_Append(list.text, "%s%s", list.text[0] ? "," : "", setting.text);
        ADD_WORDS(row->caption, setting.text);
    }
    if (list.text[0])
        set_text(row->options, "settings", list.text);
}

/* `device` is null for a host version. */
static Row make_row(Lane *lane, const Case *item, const json_t *device, json_t *plans) {
    Row row = {item, json_is_object(device) ? device : nullptr, json_copy(item->options),
               json_array(), .records = json_array()};
    const char *name;
    json_t *value;
    json_object_foreach(item->options, name, value) {
        if (has_word(item->shown, name) && json_string_length(value) > 0)
            ADD_WORDS(row.caption, make_path("%s=%s", name, json_string_value(value)).text);
    }
    if (device) {
        Path index = make_path("%.0f", pb_NumberField(device, "index"));
        json_object_update_new(
            row.options, device_options(lane, row.device ? index.text : json_string_value(device)));
        json_object_update_missing_new(row.options, json_pack("{ss}", "settings", "builtin"));
    }
    if (json_object_size(item->settings) > 0)
        add_settings(lane, &row, plans);
    bool is_tuned = strcasecmp(pb_TextField(row.options, "settings"), "tuned") == 0;
    row.request = digest_request(lane, &row, is_tuned ? find_settings(lane, &row, plans) : nullptr);
    set_text(row.options, "timeout", make_path("%g", lane->batch->timeout).text);
    return row;
}

static void free_row(Row *row) {
    json_decref(row->options);
    json_decref(row->caption);
    json_decref(row->records);
}

/* Shards are cut from the matrix, which is the same on every node whatever devices it has. */
bool plan_lane(Lane *lane) {
    const Batch *batch = lane->batch;
    lane->devices = json_array();
    lane->settings = json_object();
    if (!list_devices(lane))
        return false;
    size_t device_count = json_array_size(lane->devices);
    lane->rows = calloc(batch->matrix.count * PB_MAX(device_count, 1), sizeof(Row));
    json_auto_t *plans = json_object(), *requests = json_object();
    for (size_t index = 0; index < batch->matrix.count; index++) {
        const Case *item = &batch->matrix.cases[index];
        for (size_t device = 0; device < (item->opencl ? device_count : 1); device++) {
            Row row = make_row(
                lane, item, item->opencl ? json_array_get(lane->devices, device) : nullptr, plans);
            bool is_new = !json_object_get(requests, row.request.text);
            json_object_set_new(requests, row.request.text, json_true());
            if (is_new && (int)index % batch->shard_count == batch->shard - 1)
                lane->rows[lane->count++] = row;
            else
                free_row(&row);
        }
    }
    return check_not_interrupted(&lane->error);
}

void free_lane(Lane *lane) {
    for (size_t index = 0; index < lane->count; index++)
        free_row(&lane->rows[index]);
    free(lane->rows);
    json_decref(lane->devices);
    json_decref(lane->settings);
    close_site(&lane->site);
}
