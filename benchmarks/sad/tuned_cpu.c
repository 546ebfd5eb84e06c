/* The CPU shape of `opencl_tuned`: one work-item searches a few macroblocks at once, each in 64
 * bits of a SIMD vector. kernels/tuned_cpu.cl has the picture. */
#include "tuned.h"

enum { LANE_SIZE = 8, FEWEST_ROWS = 4, WINDOW_BUDGET = 256 << 10 };

/* Deep pixels are compared as vectors of ushort, and OpenCL's end at sixteen. */
static int choose_lanes(const sad_Problem *sad, pb_Plan *plan) {
    int most = sad->fits_bytes ? 8 : 4;
    return pb_IntegerSetting(plan, "lanes", sad->fits_bytes ? "2 4 8" : "2 4",
                             PB_CLAMP(plan->device->float_lanes / 2, 2, most));
}

/* Rows of offsets that the window covers at a time. It is private memory, which a CPU keeps in its
 * second cache, and which other devices have little of. */
static int choose_window_rows(const sad_Problem *sad, pb_Plan *plan, int lanes) {
    if (plan->device->type != PB_CPU)
        return pb_IntegerSetting(plan, "window_rows", "4", FEWEST_ROWS);
    int row_size = (sad->span + SAD_SIDE) * lanes * LANE_SIZE;
    int passes = PB_DIVIDE_UP(sad->span, WINDOW_BUDGET / row_size - SAD_SIDE);
    return pb_IntegerSetting(plan, "window_rows", "4 12 20 36 68",
                             PB_ROUND_UP(PB_DIVIDE_UP(sad->span, passes), FEWEST_ROWS));
}

/* Writing past the cache saves reading each line first, but is slower while most of the table fits.
 * A core that waits for memory drops some prefetches, so near that size it pays to repeat them.
 * Vectors that are shorter than a line repeat them anyway, and each takes the place of a load. */
static bool choose_stores(const sad_Problem *sad, pb_Plan *plan, int lanes) {
    uint64_t size = sad_result_size(sad, sad->rows, plan->layout), half = plan->device->cache / 2;
    int streaming = pb_IntegerSetting(plan, "streaming", "0 1", size > 3 * half);
    pb_Define(plan, "STREAMING", streaming);
    int prefetches = (size > half) + (lanes == 8);
    pb_Define(plan, "PREFETCHES",
              streaming ? 0 : pb_IntegerSetting(plan, "prefetches", "0 1 2", prefetches));
    return streaming;
}

/* A work-item that streams ends by waiting for its stores, which a short search does not repay. */
static int choose_batches(const sad_Problem *sad, pb_Plan *plan, bool streaming) {
    int builtin = !streaming || sad->span > 2 * SAD_SIDE ? 1 : 8;
    return pb_IntegerSetting(plan, "batches", "1 2 4 8", builtin);
}

void sad_plan_cpu(const sad_Problem *sad, const sad_Inputs *inputs, pb_Plan *plan) {
    int lanes = choose_lanes(sad, plan), macroblocks = sad->columns * plan->band.rows;
    plan->source = "tuned_cpu.cl";
    pb_Define(plan, "LANES", lanes);
    pb_Define(plan, "WINDOW_ROWS", choose_window_rows(sad, plan, lanes));
    pb_Define(plan, "TABLE", sad->mode == SAD_TABLE);
    bool streaming = false;
    if (sad->mode == SAD_TABLE) {
        plan->layout = (pb_Layout){SAD_INTERLEAVED, lanes};
        streaming = choose_stores(sad, plan, lanes);
    }
    int batches = choose_batches(sad, plan, streaming);
    pb_Define(plan, "BATCHES", batches);
    pb_Argument result = sad_add_result(sad, plan);
    pb_AddLaunch(plan, (pb_Launch){.kernel = "search_lanes",
                                   .global = {PB_DIVIDE_UP(macroblocks, lanes * batches)},
                                   .local = {1},
                                   .needs_local = true,
                                   .arguments = {result, inputs->frame, inputs->reference,
                                                 pb_Int(sad->columns), pb_Int(macroblocks),
                                                 inputs->above, inputs->height}});
}
