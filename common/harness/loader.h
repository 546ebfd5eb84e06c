/* From a request to a loaded problem: its dataset, files, options, golden output and memory. */
#ifndef PB_LOADER_H
#define PB_LOADER_H

#include "harness/request.h"
#include "support/dataset.h"

typedef struct pb_Loader {
    pb_Dataset dataset;
    json_t *given, *of_dataset; /* Options as text, from the command line and `Parameters:`. */
    json_t *in_force;           /* Those that `load` asked for, with their values. */
    bool departs;               /* From the dataset's own options, so that no golden applies. */
    uint64_t digest;
    uint64_t spare_memory; /* What the host can still give. */
    struct pb_Allocation *allocations;
} pb_Loader;

/* Everything but the benchmark's `fill`. Release the problem whether or not this succeeds. */
bool pb_LoadProblem(const pb_Request *request, pb_Loader *loader, pb_Problem *problem,
                    pb_Error *error);
void pb_ReleaseProblem(pb_Problem *problem);

/* Whether a path is one of the files that the problem was loaded from. */
bool pb_IsLoadedFrom(const pb_Problem *problem, const char *path);

#endif
