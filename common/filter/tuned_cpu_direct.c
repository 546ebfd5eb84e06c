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
    int block_rows = filter->mask_height + tile_rows - 1;
    return pb_OverlappingBlocks(filter, tile_rows,
                                block_rows * pb_EdgeSpan(filter, PB_TILE_VECTORS * lanes));
}

const pb_CpuMethod pb_cpu_direct = {fits, suits, plan_direct};
