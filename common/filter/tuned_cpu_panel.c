/* The CPU shape's method for separable filters of middling length. kernels/filter_cpu_panel.cl has
 * the picture. */
#include "tuned_cpu.h"

enum { LONGEST_SIDE = 11, CACHE_WAY = 4096, MOST_RIVALS = 6 };

/* Floats would fill the first cache twice as fast, and their column could not be folded. */
static bool fits(const pb_Filter *filter, const pb_Device *) {
    return filter->separable && filter->type != PB_F32 &&
           PB_MAX(filter->mask_width, filter->mask_height) <= LONGEST_SIDE;
}

/* Shorter filters do not repay a second pass. Unfolded, the weights of longer ones crowd the window
 * out of the registers. A huge column could overflow here, and not after a tiny row. */
static bool suits(const pb_Filter *filter, const pb_Plan *plan, int lanes) {
    pb_Folds possible = pb_PossibleFolds(filter);
    bool folds = possible.row && possible.column && pb_HasSeparateAdders(plan->device);
    int side = PB_MAX(filter->mask_width, filter->mask_height);
    int shortest = folds && filter->type == PB_F16 && filter->channels > 2 ? 6 : 5;
    return lanes == 8 && pb_HasModerateWeights(filter) && side >= shortest && (folds || side <= 8);
}

/* Rows that are a multiple of CACHE_WAY apart, to within a line, are rivals for one set of the
 * first cache. The column pass comes back to each line, so there must be room for them all. */
static bool rows_crowd_cache(const pb_Filter *filter, int rows) {
    int size = filter->width * filter->channels * (int)pb_types[filter->type].size, rivals = 0;
    for (int row = 0; row < rows; row++)
        rivals += (row * size + PB_CACHE_LINE - 1) % CACHE_WAY < 2 * PB_CACHE_LINE - 1;
    return rivals > MOST_RIVALS;
}

/* A taller panel copies fewer rows twice, but only copies of bytes leave the cache room for it. */
static int default_rows(const pb_Filter *filter) {
    const int usual = 8;
    bool copies = rows_crowd_cache(filter, usual + filter->mask_height - 1);
    return copies && filter->type == PB_U8 ? 12 : usual;
}

static pb_CpuShape plan_panel(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    pb_Folds folds = pb_SetFolds(filter, plan, pb_PossibleFolds(filter), true);
    int rows = pb_IntegerSetting(plan, "panel_rows", "4 8 12 16", default_rows(filter));
    int values = pb_IntegerSetting(plan, "panel_values", "128 256 384 512", 256);
    int block_rows = rows + filter->mask_height - 1;
    int edge = PB_ROUND_UP(PB_MAX(pb_FilterReach(filter), 1), PB_TILE_VECTORS * lanes);
    plan->source = "filter_cpu_panel.cl";
    pb_Define(plan, "PANEL_ROWS", rows);
    pb_Define(plan, "PANEL_VALUES", values);
    pb_Define(plan, "EDGE_VALUES", edge);
    pb_Define(plan, "ALWAYS_COPIES", rows_crowd_cache(filter, block_rows));
    pb_Define(plan, "UNIT_COLUMN", pb_CanHaveUnitColumn(filter));
    pb_Define(plan, "HELD_WEIGHTS", pb_DistinctWeights(filter, folds));
    return pb_OverlappingBlocks(filter, rows, (rows + block_rows) * (values + edge));
}

const pb_CpuMethod pb_cpu_panel = {fits, suits, plan_panel};
