/* The CPU shape's method for small masks on cores with few registers: kernels/filter_cpu_direct.cl.
 */
#include "tuned_cpu.h"

enum { LONGEST_SIDE = 9 };

static bool fits(const pb_Filter *filter, const pb_Device *) {
    return !filter->separable && PB_MAX(filter->mask_width, filter->mask_height) <= LONGEST_SIDE;
}

/* Every tap converts its values again, which halves can afford under a small mask. A taller window
 * than the first cache has ways would thrash it, where rows are a power of two apart. */
static bool suits(const pb_Filter *filter, const pb_Plan *, int lanes) {
    if (lanes != 8 || filter->type == PB_U8)
        return false;
    return filter->mask_height <= (filter->type == PB_F32 ? 6 : 3);
}

static pb_CpuShape plan_direct(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    int tile_rows = pb_SetTileRows(plan, pb_UsualTileRows(lanes));
    plan->source = "filter_cpu_direct.cl";
    return (pb_CpuShape){
        .tile_vectors = PB_TILE_VECTORS,
        .grain_values = PB_CACHE_LINE,
        .grain_rows = tile_rows,
        .strip = PB_MAX_IMAGE_SIDE * PB_MAX_CHANNELS,
        .strip_grain = PB_CACHE_LINE,
        .scratch_floats =
            (filter->mask_height + tile_rows - 1) * pb_EdgeSpan(filter, PB_TILE_VECTORS * lanes),
        .worthwhile = 16384 + 8192 * filter->mask_height,
        .row_cost = 128,
        .halo_cost = 0.25,
        .can_fetch_results = filter->out_type != PB_U8,
    };
}

const pb_CpuMethod pb_cpu_direct = {fits, suits, plan_direct};
