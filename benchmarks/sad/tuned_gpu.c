/* The GPU shape of `opencl_tuned`: a group searches a run of one macroblock's offsets from local
 * memory. kernels/tuned_gpu_lines.cl has the picture. */
#include "tuned.h"

enum { MOST_ITEMS = 256, ITEM_COSTS = 4, SECTOR_COSTS = 16 };

/* An upper bound on the kernels' local memory. */
static uint64_t local_size(const sad_Problem *sad, int run) {
    enum { PLANE_PADDING = 72, REDUCTION = 2 * SAD_BLOCKS * sizeof(uint32_t) };
    int lines = run + (SAD_SIDE - 1) * sad->span;
    int window = (lines / sad->span + 2) * (sad->span + 24);
    int pixels = (lines + PLANE_PADDING + SAD_SIDE) * SAD_SIDE + window;
    return (uint64_t)pixels * (sad->fits_bytes ? 1 : 2) + REDUCTION;
}

static int widest_group(const pb_Device *device) {
    return PB_MIN(pb_WidestGroup(device), MOST_ITEMS) / PB_WARP * PB_WARP;
}

bool sad_fits_gpu(const sad_Problem *sad, const pb_Device *device) {
    return widest_group(device) && local_size(sad, 4 * PB_WARP) <= device->local_memory &&
           (sad->fits_bytes || device->has_int64);
}

/* Splits the offsets into at least `runs` equal runs that fit. */
static int fit_run(const sad_Problem *sad, const pb_Device *device, int offsets, int runs) {
    for (;; runs++) {
        int run = PB_ROUND_UP(PB_DIVIDE_UP(offsets, runs), SECTOR_COSTS);
        if (local_size(sad, run) <= device->local_memory)
            return run;
    }
}

static void add_search(const sad_Problem *sad, const sad_Inputs *inputs, pb_Plan *plan,
                       const char *kernel, int groups_each, int items) {
    pb_Define(plan, "ITEMS", items);
    pb_Define(plan, "PTX", pb_HasPtx(plan->device));
    size_t groups = (size_t)sad->columns * plan->band.rows * groups_each;
    pb_Argument result = sad_add_result(sad, plan);
    pb_AddLaunch(plan,
                 (pb_Launch){.kernel = kernel,
                             .global = {groups * items},
                             .local = {items},
                             .needs_local = true,
                             .arguments = {result, inputs->frame, inputs->reference,
                                           pb_Int(sad->columns), inputs->above, inputs->height}});
}

static void plan_table(const sad_Problem *sad, const sad_Inputs *inputs, pb_Plan *plan) {
    int pitch =
        PB_ROUND_UP(sad->positions, pb_IntegerSetting(plan, "align", "4 8 16 32 64", SECTOR_COSTS));
    int runs = pb_IntegerSetting(plan, "runs", "1 2 3 4 6 9", 2);
    runs = PB_MAX(runs, PB_DIVIDE_UP(pitch, ITEM_COSTS * widest_group(plan->device)));
    int run = fit_run(sad, plan->device, pitch, runs);
    plan->source = "tuned_gpu_table.cl";
    plan->layout = (pb_Layout){SAD_BY_MACROBLOCK, pitch};
    pb_Define(plan, "PITCH", pitch);
    pb_Define(plan, "RUN", run);
    add_search(sad, inputs, plan, "search_table", PB_DIVIDE_UP(pitch, run),
               PB_ROUND_UP(run / ITEM_COSTS, PB_WARP));
}

static void plan_vectors(const sad_Problem *sad, const sad_Inputs *inputs, pb_Plan *plan) {
    plan->source = "tuned_gpu_vectors.cl";
    pb_Define(plan, "RUN", fit_run(sad, plan->device, sad->positions, 1));
    /* Each warp pays for the final minima, so groups are small unless there are too few of them. */
    int items = sad->positions < 512 ? PB_WARP : 2 * PB_WARP;
    if (sad->columns * sad->rows < 2 * plan->device->compute_units)
        items *= 4;
    items = pb_IntegerSetting(plan, "items", "32 64 96 128 192 256", items);
    add_search(sad, inputs, plan, "search_vectors", 1, PB_MIN(items, widest_group(plan->device)));
}

void sad_plan_gpu(const sad_Problem *sad, const sad_Inputs *inputs, pb_Plan *plan) {
    (sad->mode == SAD_TABLE ? plan_table : plan_vectors)(sad, inputs, plan);
}
