/* The CPU shape's method for any mask. kernels/filter_cpu_ring.cl has the picture. */
#include "tuned_cpu.h"

static bool fits(const pb_Filter *, const pb_Device *) {
    return true;
}

/* A folded row needs its vectors twice as fast. With many taps or 8 lanes it waits for them, and so
 * it does with three channels, unless the odd taps share the even ones'. */
static pb_Folds choose_folds(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    pb_Folds folds = pb_PossibleFolds(filter);
    bool shares = lanes == 16 && plan->device->float_lanes >= 16 && filter->mask_width % 2;
    int longest_row = shares ? 63 : filter->channels == 3 || lanes == 8 ? 0 : 31;
    if (filter->mask_width > longest_row)
        folds.row = 0;
    /* A short column alone saves less than its loop costs. */
    int longest_unfolded = lanes == 8 ? 12 : 7;
    return pb_SetFolds(filter, plan, folds, folds.row || filter->mask_height > longest_unfolded);
}

/* A row pass can convert halves each time that it loads them. That is free where it runs beside the
 * multipliers, and saves storing the floats. With 16 lanes, floats share more of their loads. */
static bool reads_in_place(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    if (filter->separable && filter->type == PB_F16 && lanes == 8)
        return pb_IntegerSetting(plan, "in_place", "0 1", pb_HasSeparateAdders(plan->device));
    return filter->separable && filter->type == PB_F32;
}

/* A folded column takes one vector across, and with 8 lanes needs 6 rows to keep the core busy.
 * Cores with AVX-512 have a larger second cache. */
static pb_CpuShape plan_ring(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    pb_Folds folds = choose_folds(filter, lanes, plan);
    int tile_rows = pb_SetTileRows(plan, lanes == 8 && folds.column ? 6 : pb_UsualTileRows(lanes));
    int kib = pb_IntegerSetting(plan, "ring_kib", "16 32 64 128 256 512", lanes == 16 ? 512 : 256);
    int chunk = tile_rows * PB_TILE_VECTORS * lanes;
    int rows = filter->mask_height + 2 * tile_rows;
    int strip = PB_MAX(kib * 1024 / (int)sizeof(float) / rows / chunk, 1) * chunk;
    int pitch = pb_OddMultiple(strip + pb_FilterReach(filter) + 2 * PB_LINE_FLOATS, PB_LINE_FLOATS);
    plan->source = "filter_cpu_ring.cl";
    pb_Define(plan, "IN_PLACE", reads_in_place(filter, lanes, plan));
    pb_Define(plan, "RING_PITCH", pitch);
    pb_Define(plan, "AHEAD", pb_IntegerSetting(plan, "prefetch_rows", "0 2 3 4", 3));
    return (pb_CpuShape){
        .tile_vectors = PB_TILE_VECTORS,
        .grain_values = PB_CACHE_LINE,
        .strip_grain = chunk,
        .grain_rows = tile_rows,
        .strip = strip,
        .scratch_floats = PB_ROUND_UP(rows, tile_rows) * pitch + 2 * chunk,
        .worthwhile = 65536 + (filter->separable ? 8192 : 1024) * filter->mask_height,
        .row_cost = 4096.0 / (filter->taps + 8),
        .halo_cost = filter->separable ? 0.5 : 4.0 / (filter->taps + 4),
    };
}

const pb_CpuMethod pb_cpu_ring = {fits, nullptr, plan_ring};
