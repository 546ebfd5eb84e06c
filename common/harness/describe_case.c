/* The parts of a record that say what ran, and where. */
#include "harness/describe.h"

#include "harness/settings.h"
#include "opencl/devices.h"
#include "support/record.h"
#include "support/text.h"

#include <inttypes.h>
#include <libgen.h>
#include <parboil/embedded.h>

static json_t *digest_text(uint64_t digest) {
    return json_sprintf("%016" PRIx64, digest);
}

json_t *pb_DescribeDevice(const pb_Device *device) {
    return json_pack("{so so si so so ss}", "name", pb_JsonText(device->name), "driver",
                     pb_JsonText(device->driver), "index", device->index, "platform",
                     pb_JsonText(device->platform), "vendor", pb_JsonText(device->vendor), "type",
                     pb_DeviceTypeName(device->type));
}

static json_t *describe_given_settings(const char *list) {
    json_t *settings = list ? json_object() : nullptr;
    for (pb_Pair pair; pb_NextPair(&list, &pair);)
        if (pair.has_value)
            json_object_set_new(settings, pair.name.text, pb_JsonText(pair.value.text));
    return settings;
}

static json_t *describe_variant(const pb_Request *request) {
    const char *kernel = request->builtin  ? "builtin"
                         : request->binary ? request->binary
                                           : request->kernel;
    return json_pack("{so* so* so* so* so*}", "settings",
                     describe_given_settings(pb_GivenSettings(request)), "build_options",
                     pb_JsonText(request->build_options), "kernel", pb_JsonText(kernel), "cold",
                     request->cold ? json_true() : nullptr, "burst",
                     request->burst > 1 ? json_integer(request->burst) : nullptr);
}

json_t *pb_RecordRequest(const pb_Request *request) {
    char dataset[PATH_MAX] = "", host[256] = "";
    if (request->dataset)
        pb_Print(dataset, "%s", request->dataset);
    else if (request->parameters && request->parameters->inpFiles[0])
        pb_Print(dataset, "%s", request->parameters->inpFiles[0]);
    gethostname(host, sizeof host - 1);

    json_t *record =
        pb_NewRecord(pb_benchmark.name, request->version ? request->version : PB_DEFAULT_VERSION,
                     request->dataset_name ? request->dataset_name : basename(dataset));
    json_object_update_new(
        record, json_pack("{so so? so s{ss ss ss ss} s{sb sb sb}}", "host", pb_JsonText(host),
                          "label", pb_JsonText(request->label), "variant",
                          describe_variant(request), "build", "commit", pb_build_commit, "compiler",
                          pb_build_compiler, "flags", pb_build_flags, "platform", pb_build_platform,
                          "cached", "program", false, "limits", false, "settings", false));
    return record;
}

void pb_RecordProblem(json_t *record, const pb_Problem *problem) {
    const pb_Work *work = &problem->work;
    json_t *random = !problem->random.width
                         ? nullptr
                         : json_pack("{sI ss}", "seed", (json_int_t)problem->random.seed, "pattern",
                                     pb_WordAt(PB_PATTERN_NAMES, problem->random.pattern).text);
    json_object_update_new(
        record, json_pack("{sO so so? ss ss sb s{sf sf sf}}", "options", problem->loader->in_force,
                          "input_digest", digest_text(problem->loader->digest), "random", random,
                          "problem", problem->summary, "family", problem->family, "golden",
                          problem->golden.path != nullptr, "work", "pixels", work->pixels, "bytes",
                          work->bytes_read + work->bytes_written, "operations",
                          2 * work->multiply_adds + work->absolute_differences));
}

void pb_RecordPlan(const pb_Run *run) {
    const pb_Plan *plan = &run->plan;
    json_t *values = json_object(), *choices = json_object();
    for (int index = 0; index < plan->setting_count; index++) {
        const pb_Setting *setting = &plan->settings[index];
        json_t *words = json_array();
        pb_SplitArguments(setting->choices, words);
        json_object_set_new(choices, setting->name, words);
        json_object_set_new(values, setting->name, json_string(setting->value));
    }
    const char *source = run->tuned_settings     ? "tuned"
                         : plan->wanted_settings ? "given"
                                                 : "builtin";
    json_object_update_new(run->record,
                           json_pack("{ss? so so ss so si}", "source", plan->source, "settings",
                                     values, "setting_choices", choices, "settings_source", source,
                                     "build_options", pb_JsonText(plan->options), "bands",
                                     PB_DIVIDE_UP(run->problem.rows, run->band_rows)));
    json_object_set_new(pb_Field(run->record, "cached"), "settings",
                        json_boolean(run->tuned_settings));
}

void pb_RecordProgram(json_t *record, pb_Origin origin, const char *name,
                      const pb_Program *program) {
    static const char *const kinds[] = {"shipped", "kernel", "binary", "builtin"};
    json_object_set_new(record, "kernel_source",
                        json_pack("{ss so so?}", "kind", kinds[origin], "name", pb_JsonText(name),
                                  "digest", program ? digest_text(program->digest) : nullptr));
    json_object_set_new(pb_Field(record, "cached"), "program",
                        json_boolean(program && program->from_cache));
}

static json_t *describe_range(const size_t *sizes, cl_uint dimensions) {
    json_t *range = sizes[0] ? json_array() : json_null();
    for (cl_uint axis = 0; axis < dimensions && sizes[0]; axis++)
        json_array_append_new(range, json_integer((json_int_t)sizes[axis]));
    return range;
}

void pb_RecordLaunches(json_t *record, const pb_Execution *execution) {
    json_t *launches = json_array();
    for (int index = 0; index < execution->plan->launch_count; index++) {
        const pb_Dispatch *dispatch = &execution->dispatches[index];
        json_array_append_new(
            launches, json_pack("{ss so so}", "kernel", execution->plan->launches[index].kernel,
                                "global", describe_range(dispatch->global, dispatch->dimensions),
                                "local", describe_range(dispatch->local, dispatch->dimensions)));
    }
    json_object_set_new(record, "launches", launches);
}
