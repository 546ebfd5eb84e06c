/* The CPU shape of `opencl_tuned`: six methods that share one kernel, kernels/filter_cpu.cl. */
#ifndef PB_TUNED_CPU_H
#define PB_TUNED_CPU_H

#include "plan.h"

#include <string.h>

enum { PB_CACHE_LINE = 64, PB_LINE_FLOATS = PB_CACHE_LINE / sizeof(float) };

/* What a method asks of the work-items that run it. */
typedef struct {
    int tile_vectors;
    int grain_values, grain_rows; /* Shares begin at multiples of these. */
    int strip, strip_grain; /* The most values across a strip, and what it is best a multiple of. */
    int scratch_floats;     /* For each work-item. */
    int worthwhile;         /* The fewest values that repay setting up a share. */
    double row_cost;        /* Of starting a row, in values. */
    double halo_cost;       /* Of a row that is read but not written, against one that is. */
    bool can_fetch_results; /* Ahead of their stores, which then beat streaming for longer. */
    bool rewrites_results;  /* Some of them, so that none is streamed. */
} pb_CpuShape;

typedef struct {
    /* Whether it can run this filter on this device, and is then likely to beat `ring`, which has
     * no `suits`. All bands must get the same answers. */
    bool (*fits)(const pb_Filter *filter, const pb_Device *device);
    bool (*suits)(const pb_Filter *filter, const pb_Plan *plan, int lanes);
    pb_CpuShape (*plan)(const pb_Filter *filter, int lanes, pb_Plan *plan);
} pb_CpuMethod;

extern const pb_CpuMethod pb_cpu_dot, pb_cpu_panel, pb_cpu_march, pb_cpu_direct, pb_cpu_fft,
    pb_cpu_ring;

/* A filter's symmetries, or 0 for a pass that is not folded. */
typedef struct {
    int row, column;
} pb_Folds;

/* Whether all are far from both ends of a float's range, or zero. */
bool pb_HasModerateWeights(const pb_Filter *filter);

pb_Folds pb_PossibleFolds(const pb_Filter *filter);

/* Declares the setting `fold`, and defines and returns the folds that it leaves. `pays` is
 * whether the method gains by them, given separate adders. */
pb_Folds pb_SetFolds(const pb_Filter *filter, pb_Plan *plan, pb_Folds folds, bool pays);

/* How many weights there are, without those that the folds repeat. */
int pb_DistinctWeights(const pb_Filter *filter, pb_Folds folds);

/* Whether the kernels may have UNIT_COLUMN. */
bool pb_CanHaveUnitColumn(const pb_Filter *filter);

void pb_PlanTunedCpuFilter(const pb_Filter *filter, pb_Plan *plan);

static inline bool pb_HasAmdCores(const pb_Device *device) {
    return strstr(device->name, "AMD") != nullptr;
}

/* Whether its cores add vectors beside their multipliers, rather than on them. */
static inline bool pb_HasSeparateAdders(const pb_Device *device) {
    return pb_HasAmdCores(device);
}

/* The tile of `direct` and `ring`. 3 x 4 sums, 3 weights and a value fill AVX2's 16 registers, and
 * cores with AVX-512 have 32. */
enum { PB_TILE_VECTORS = 4 };

static inline int pb_UsualTileRows(int lanes) {
    return lanes == 16 ? 4 : 3;
}

/* Declares the setting `tile_rows`, and defines and returns its value. */
static inline int pb_SetTileRows(pb_Plan *plan, int builtin) {
    int rows = pb_IntegerSetting(plan, "tile_rows", "1 2 3 4 6", builtin);
    pb_Define(plan, "TILE_ROWS", rows);
    return rows;
}

/* The shape of `direct`, `dot` and `panel`. Each block gives `rows` rows of results and keeps
 * nothing for the next, so a strip may be as wide as the image. */
static inline pb_CpuShape pb_OverlappingBlocks(const pb_Filter *filter, int rows,
                                               int scratch_floats) {
    return (pb_CpuShape){
        .tile_vectors = PB_TILE_VECTORS,
        .grain_values = PB_CACHE_LINE,
        .grain_rows = rows,
        .strip = PB_MAX_IMAGE_SIDE * PB_MAX_CHANNELS,
        .strip_grain = PB_CACHE_LINE,
        .scratch_floats = scratch_floats,
        .worthwhile = 16384 + 8192 * filter->mask_height,
        .row_cost = 128,
        .halo_cost = 0.25,
        .can_fetch_results = filter->out_type != PB_U8,
    };
}

/* Room for a copy of what a tile reads in one row, at the image's edge. */
static inline int pb_EdgeSpan(const pb_Filter *filter, int tile_values) {
    return PB_ROUND_UP(tile_values + pb_FilterReach(filter), PB_LINE_FLOATS);
}

/* Rows that are a large power of two apart compete for the cache's sets, and streamed stores to
 * them run at half speed. */
static inline int pb_OddMultiple(int value, int step) {
    return (PB_DIVIDE_UP(value, step) | 1) * step;
}

#endif
