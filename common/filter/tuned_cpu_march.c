/* The CPU shape's method for small masks. kernels/filter_cpu_march.cl has the picture. */
#include "tuned_cpu.h"

enum { LONGEST_SIDE = 9, STRIP = 8192, SPARE_REGISTERS = 2 };

/* Those that are left beside the sums and one row of values. */
static int free_registers(const pb_Filter *filter, int lanes, int tile_vectors) {
    return (lanes == 16 ? 32 : 16) - (filter->mask_height + 1) * tile_vectors - SPARE_REGISTERS;
}

static bool fits(const pb_Filter *filter, const pb_Device *) {
    return PB_MAX(filter->mask_width, filter->mask_height) <= LONGEST_SIDE;
}

/* Past these sizes the ring wins, as it converts each value once and needs fewer registers. With
 * three or four channels it also loads fewer vectors, which pays on AMD's cores. */
static bool suits(const pb_Filter *filter, const pb_Plan *plan, int lanes) {
    int side = PB_MAX(filter->mask_width, filter->mask_height);
    if (lanes == 4)
        return side <= 3 && (filter->separable || filter->type == PB_F32);
    if (lanes == 8) {
        bool folds = pb_PossibleFolds(filter).column && pb_HasSeparateAdders(plan->device);
        return filter->separable && side <= (folds || filter->channels <= 2 ? 5 : 3);
    }
    if (!filter->separable || (filter->type == PB_U8 && filter->channels == 1))
        return side <= 7;
    if (filter->type != PB_U8 && filter->channels > 2 && pb_HasAmdCores(plan->device))
        return side <= (filter->type == PB_F32 ? 6 : 4);
    return side <= (filter->type == PB_F32 ? 9 : 5);
}

/* Four where all the weights still fit. Bytes convert more cheaply in fours, so for them
 * it is enough that the sums fit. A row pass keeps even one vector's multiply-adds busy.
 * Unrolled, there are no sums to fit, and floats are bound by their loads. */
static int default_tile_vectors(const pb_Filter *filter, int lanes, int weights, bool unrolled) {
    if (unrolled)
        return filter->type == PB_F32 ? 2 : 4;
    bool bytes = filter->type == PB_U8 && filter->out_type == PB_U8;
    int room = free_registers(filter, lanes, 4);
    if (bytes ? room + SPARE_REGISTERS >= 0 : room >= weights)
        return 4;
    return filter->separable && free_registers(filter, lanes, 2) < weights ? 1 : 2;
}

/* Taller blocks carry less often, but of wider values they crowd the cache. */
static int default_block_rows(const pb_Filter *filter, bool unrolled) {
    if (unrolled)
        return filter->type == PB_U8 && filter->mask_height > 3 ? 8 : 4;
    return filter->type == PB_U8 ? 16 : 6;
}

static pb_CpuShape plan_march(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    pb_Folds folds = pb_SetFolds(filter, plan, pb_PossibleFolds(filter), true);
    int weights = pb_DistinctWeights(filter, folds);
    bool unrolled = filter->separable && pb_IntegerSetting(plan, "unrolled", "0 1", lanes == 8);
    int vectors = pb_IntegerSetting(plan, "tile_vectors", "1 2 4",
                                    default_tile_vectors(filter, lanes, weights, unrolled));
    int rows =
        pb_IntegerSetting(plan, "block_rows", "4 6 8 12 16", default_block_rows(filter, unrolled));
    if (unrolled)
        rows = PB_MAX(rows, filter->mask_height - 1);
    plan->source = "filter_cpu_march.cl";
    pb_Define(plan, "BLOCK_ROWS", rows);
    pb_Define(plan, "UNROLLED", unrolled);
    /* Weights that are not held would be divided again at every use. */
    bool unit_column = pb_CanHaveUnitColumn(filter);
    int held = unit_column || unrolled
                   ? weights
                   : PB_CLAMP(free_registers(filter, lanes, vectors), 0, weights);
    pb_Define(plan, "UNIT_COLUMN", unit_column);
    pb_Define(plan, "HELD_WEIGHTS", held);
    return (pb_CpuShape){
        .tile_vectors = vectors,
        .grain_values = PB_CACHE_LINE,
        .grain_rows = 1,
        .strip = STRIP,
        .strip_grain = PB_CACHE_LINE,
        .scratch_floats = rows * pb_EdgeSpan(filter, vectors * lanes) + filter->mask_height * STRIP,
        .worthwhile = 16384 + 8192 * filter->mask_height,
        .row_cost = 128,
        .halo_cost = 1,
        .can_fetch_results = filter->out_type != PB_U8, /* Bytes are bound by arithmetic. */
    };
}

const pb_CpuMethod pb_cpu_march = {fits, suits, plan_march};
