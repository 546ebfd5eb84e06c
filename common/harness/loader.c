#include "harness/loader.h"

#include "support/files.h"
#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>

struct pb_Allocation {
    struct pb_Allocation *next;
    void *memory;
    uint64_t size;
};

void *pb_Allocate(pb_Problem *problem, uint64_t size, pb_Error *error) {
    pb_Loader *loader = problem->loader;
    if (size > loader->spare_memory) {
        pb_SetError(error, PB_SKIPPED,
                    "this size needs another %.0f MB, but the host's memory has room for %.0f MB",
                    (double)size / 1e6, (double)loader->spare_memory / 1e6);
        return nullptr;
    }
    struct pb_Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation) {
        pb_SetError(error, PB_RUN_FAILED, "out of memory");
        return nullptr;
    }
    *allocation = (struct pb_Allocation){loader->allocations, pb_MapMemory(size, error), size};
    loader->allocations = allocation;
    loader->spare_memory -= size;
    return allocation->memory;
}

static bool open_random(const pb_Request *request, pb_Problem *problem, pb_Error *error) {
    if (!pb_ParseSize(pb_RandomSize(request->dataset), INT_MAX, &problem->random.width,
                      &problem->random.height))
        return pb_Fail(error, PB_BAD_USAGE, "\"%s\" is not a size such as random:1920x1080",
                       request->dataset);
    problem->random.seed = (uint64_t)request->seed;
    problem->random.pattern = (pb_Pattern)request->pattern;
    return true;
}

static bool list_inputs(const pb_Request *request, pb_Loader *loader, pb_Error *error) {
    pb_Dataset *dataset = &loader->dataset;
    if (request->dataset) {
        if (!pb_ReadDataset(request->dataset, dataset, error))
            return false;
        if (!pb_ReadBenchmarkOptions(dataset->parameters, loader->of_dataset, error))
            return pb_Fail(error, PB_BAD_INPUT, "`Parameters:` in %s/input/DESCRIPTION: %s",
                           request->dataset, error->message);
    } else {
        dataset->input_count = pb_Parameters_CountInputs(request->parameters);
        for (int index = 0; index < PB_MIN(dataset->input_count, PB_MAX_INPUTS); index++)
            pb_Print(dataset->inputs[index], "%s", request->parameters->inpFiles[index]);
    }
    int wanted = pb_CountWords(pb_benchmark.inputs);
    return dataset->input_count == wanted ||
           pb_Fail(error, request->dataset ? PB_BAD_INPUT : PB_BAD_USAGE,
                   "it takes %d input files (%s), but %s names %d", wanted, pb_benchmark.inputs,
                   request->dataset ? "the dataset's `Inputs:`" : "-i FILE,FILE",
                   dataset->input_count);
}

static bool open_inputs(const pb_Request *request, pb_Problem *problem, pb_Error *error) {
    pb_Loader *loader = problem->loader;
    if (request->dataset && request->parameters->inpFiles[0])
        return pb_Fail(error, PB_BAD_USAGE, "give either -i or a dataset, not both");
    if (request->dataset && pb_RandomSize(request->dataset))
        return open_random(request, problem, error);
    if (!list_inputs(request, loader, error))
        return false;
    for (int index = 0; index < loader->dataset.input_count; index++)
        if (!pb_MapFile(loader->dataset.inputs[index], &problem->inputs[index], error))
            return false;
    return true;
}

static uint64_t digest_inputs(const pb_Problem *problem) {
    const uint64_t recipe[] = {problem->random.width, problem->random.height, problem->random.seed,
                               problem->random.pattern};
    uint64_t digest = pb_Digest(0, recipe, sizeof recipe);
    for (int index = 0; index < PB_MAX_INPUTS && problem->inputs[index].path; index++)
        digest = pb_Digest(digest, problem->inputs[index].data, problem->inputs[index].size);
    return digest;
}

static bool refuse_unused(json_t *options, const pb_Loader *loader, pb_Error *error) {
    const char *name;
    json_t *value;
    json_object_foreach(options, name, value) {
        for (size_t index = 0; index < pb_benchmark.option_count; index++)
            if (strcmp(pb_benchmark.options[index].name, name) == 0 &&
                !json_object_get(loader->in_force, name))
                return pb_Fail(error, PB_BAD_USAGE, "--%s %s does not apply here (%s)", name,
                               json_string_value(value), pb_benchmark.options[index].help);
    }
    return true;
}

bool pb_LoadProblem(const pb_Request *request, pb_Loader *loader, pb_Problem *problem,
                    pb_Error *error) {
    *loader = (pb_Loader){.given = request->options,
                          .of_dataset = json_object(),
                          .in_force = json_object(),
                          .spare_memory = pb_FreeMemory()};
    *problem = (pb_Problem){.loader = loader};
    if (!open_inputs(request, problem, error) || !pb_benchmark.load(problem, error) ||
        !refuse_unused(loader->given, loader, error) ||
        !refuse_unused(loader->of_dataset, loader, error))
        return false;
    loader->digest = digest_inputs(problem);
    if (request->golden)
        pb_Print(loader->dataset.golden, "%s", request->golden);
    return !loader->dataset.golden[0] || loader->departs || request->no_check ||
           pb_MapFile(loader->dataset.golden, &problem->golden, error);
}

void pb_ReleaseProblem(pb_Problem *problem) {
    pb_Loader *loader = problem->loader;
    if (!loader)
        return;
    for (struct pb_Allocation *doomed; (doomed = loader->allocations); free(doomed)) {
        loader->allocations = doomed->next;
        pb_UnmapMemory(doomed->memory, doomed->size);
    }
    for (int index = 0; index < PB_MAX_INPUTS; index++)
        pb_UnmapFile(&problem->inputs[index]);
    pb_UnmapFile(&problem->golden);
    json_decref(loader->of_dataset);
    json_decref(loader->in_force);
}

bool pb_IsLoadedFrom(const pb_Problem *problem, const char *path) {
    const pb_Dataset *dataset = &problem->loader->dataset;
    for (int index = 0; index < dataset->input_count; index++)
        if (pb_IsSameFile(dataset->inputs[index], path))
            return true;
    return pb_IsSameFile(dataset->golden, path);
}
