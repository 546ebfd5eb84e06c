/* The CPU shape's method for large masks. kernels/filter_fft.cl says how it keeps the bound. */
#include "tuned_cpu.h"

enum { SIDE = 128, TILE_VALUES = 16 }; /* The kernel's steps are made for this side. */

static_assert(PB_MAX_MASK_SIDE <= SIDE / 2, "The mask must not reach a pair's second patch");

/* The results that one patch gives, as whole tiles. */
typedef struct {
    int values, rows;
} Yield;

static int tile_rows(int lanes) {
    return lanes == 16 ? 8 : 4;
}

static Yield find_yield(const pb_Filter *filter, int lanes) {
    int values = SIDE * filter->channels - pb_FilterReach(filter);
    int rows = SIDE - (filter->mask_height - 1);
    return (Yield){values - values % TILE_VALUES, rows - rows % tile_rows(lanes)};
}

static bool fits(const pb_Filter *filter, const pb_Device *device) {
    return !filter->separable && device->has_double;
}

/* What each value of a patch costs, in the multiply-adds that a direct sum does in that time. A
 * transform is mostly additions. */
static int cost_in_taps(const pb_Device *device) {
    return pb_HasSeparateAdders(device) ? 130 : 250;
}

/* Patches go in pairs, and a turn goes on transforming the mask. */
static bool suits(const pb_Filter *filter, const pb_Plan *plan, int lanes) {
    Yield yield = find_yield(filter, lanes);
    int values = filter->out_width * filter->channels, rows = filter->out_height;
    int cores = plan->device->compute_units;
    int pairs = PB_DIVIDE_UP(values, 2 * yield.values) * PB_DIVIDE_UP(rows, yield.rows);
    int turns = PB_DIVIDE_UP(pairs, cores) + 1;
    return 2.0 * turns * SIDE * SIDE * filter->channels * cost_in_taps(plan->device) <
           (double)values * rows * filter->taps / cores;
}

/* That of the kernel's `Work`. */
static int work_floats(const pb_Filter *filter, int lanes, Yield yield, int floats_pitch) {
    int plane_rows = SIDE / (lanes / 2);
    int points = plane_rows * (filter->channels * (SIDE + 1) + SIDE) + SIDE;
    return points * 2 * lanes + (SIDE + yield.rows) * floats_pitch;
}

static pb_CpuShape plan_fft(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    Yield yield = find_yield(filter, lanes);
    int floats_pitch = pb_OddMultiple(yield.values + SIDE * filter->channels + 1, PB_LINE_FLOATS);
    plan->source = "filter_cpu_fft.cl";
    pb_Define(plan, "YIELD_VALUES", yield.values);
    pb_Define(plan, "YIELD_ROWS", yield.rows);
    pb_Define(plan, "FLOATS_PITCH", floats_pitch);
    pb_Define(plan, "TILE_ROWS", tile_rows(lanes));
    return (pb_CpuShape){
        .tile_vectors = TILE_VALUES / lanes,
        .grain_values = 2 * yield.values,
        .grain_rows = yield.rows,
        .strip = PB_ROUND_UP(PB_MAX_IMAGE_SIDE * PB_MAX_CHANNELS, 2 * yield.values),
        .strip_grain = 2 * yield.values,
        .scratch_floats = work_floats(filter, lanes, yield, floats_pitch),
        .worthwhile = 32 * yield.values * yield.rows,
    };
}

const pb_CpuMethod pb_cpu_fft = {fits, suits, plan_fft};
