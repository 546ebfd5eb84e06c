/* What this benchmark offers, for programs and for people. */
#include "harness/jobs.h"

#include "support/record.h"

pb_Status pb_DescribeJob(const pb_Request *, json_t *) {
    json_t *versions = json_array(), *options = json_array();
    for (size_t index = 0; index < pb_benchmark.version_count; index++) {
        const pb_Version *version = &pb_benchmark.versions[index];
        json_array_append_new(versions,
                              json_pack("{ss ss sb}", "name", version->name, "description",
                                        version->description, "opencl", version->plan != nullptr));
    }
    for (size_t index = 0; index < pb_benchmark.option_count; index++)
        json_array_append_new(options,
                              json_pack("{ss ss}", "name", pb_benchmark.options[index].name, "help",
                                        pb_benchmark.options[index].help));
    json_t *description = json_pack("{ss ss so so}", "name", pb_benchmark.name, "inputs",
                                    pb_benchmark.inputs, "versions", versions, "options", options);
    pb_PrintJson(description);
    json_decref(description);
    return PB_DONE;
}

pb_Status pb_HelpJob(const pb_Request *, json_t *) {
    const char *name = pb_benchmark.name;
    printf("usage: %s -i FILE,FILE [-o FILE] [--impl VERSION] [options]\n"
           "       %s --dataset FOLDER|random:WxH [-o FILE] [--impl VERSION] [options]\n"
           "       %s describe|devices|peak|check|tune|export|serve [options]\n\n"
           "Inputs: %s\n\nVersions:\n",
           name, name, name, pb_benchmark.inputs);
    for (size_t index = 0; index < pb_benchmark.version_count; index++)
        printf("  %-17s %s\n", pb_benchmark.versions[index].name,
               pb_benchmark.versions[index].description);
    printf("\nOptions of its own:\n");
    for (size_t index = 0; index < pb_benchmark.option_count; index++)
        printf("  --%-15s %s\n", pb_benchmark.options[index].name,
               pb_benchmark.options[index].help);
    printf("\nAll options, which docs/executables.md explains:\n %s\n", pb_NameOptions(true).text);
    return PB_DONE;
}
