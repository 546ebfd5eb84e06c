/* The CPU shape's method for large masks. kernels/filter_cpu_fft.cl says how it keeps the bound. */
#include "tuned_cpu.h"

enum { SIDE = 128, TILE_VALUES = 16 };

_Static_assert(PB_MAX_MASK_SIDE <= SIDE / 2, "The mask must not reach a pair's second patch");

/* What each value of a patch costs, in the multiply-adds that a direct sum does in that time. */
enum { COST_IN_TAPS = 130 };

/* The results that one patch gives, as whole tiles. */
typedef struct {
    int values, rows;
} Patch;

static int tile_rows(int lanes) {
    return lanes == 16 ? 8 : 4;
}

static Patch find_patch(const pb_Filter *filter, int lanes) {
    int values = SIDE * filter->channels - pb_FilterReach(filter);
    int rows = SIDE - (filter->mask_height - 1);
    return (Patch){values - values % TILE_VALUES, rows - rows % tile_rows(lanes)};
}

static bool fits(const pb_Filter *filter, const pb_Device *device) {
    return !filter->separable && device->has_double;
}

/* Patches go in pairs, and each core first transforms the mask. */
static bool suits(const pb_Filter *filter, const pb_Device *device, int lanes) {
    Patch patch = find_patch(filter, lanes);
    int values = filter->out_width * filter->channels;
    int pairs =
        PB_DIVIDE_UP(values, 2 * patch.values) * PB_DIVIDE_UP(filter->out_height, patch.rows);
    double turns = PB_DIVIDE_UP(pairs, device->compute_units) + 1;
    return turns * 2 * SIDE * SIDE * filter->channels * COST_IN_TAPS <
           (double)values * filter->out_height * filter->taps / device->compute_units;
}

/* That of the kernel's `Work`. */
static int work_floats(const pb_Filter *filter, int lanes, Patch patch, int floats_pitch) {
    int plane_rows = SIDE / (lanes / 2);
    int points = plane_rows * (filter->channels * (SIDE + 1) + SIDE) + SIDE;
    return points * 2 * lanes + (SIDE + patch.rows) * floats_pitch;
}

static pb_CpuShape plan_fft(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    Patch patch = find_patch(filter, lanes);
    int floats_pitch = pb_OddMultiple(patch.values + SIDE * filter->channels + 1, PB_LINE_FLOATS);
    plan->source = "filter_cpu_fft.cl";
    pb_Define(plan, "SIDE", SIDE);
    pb_Define(plan, "PATCH_VALUES", patch.values);
    pb_Define(plan, "PATCH_ROWS", patch.rows);
    pb_Define(plan, "FLOATS_PITCH", floats_pitch);
    pb_Define(plan, "TILE_ROWS", tile_rows(lanes));
    return (pb_CpuShape){
        .tile_vectors = TILE_VALUES / lanes,
        .grain_values = 2 * patch.values,
        .grain_rows = patch.rows,
        .strip = PB_ROUND_UP(PB_MAX_IMAGE_SIDE * PB_MAX_CHANNELS, 2 * patch.values),
        .strip_grain = 2 * patch.values,
        .scratch_floats = work_floats(filter, lanes, patch, floats_pitch),
        .worthwhile = 32 * patch.values * patch.rows,
    };
}

const pb_CpuMethod pb_cpu_fft = {fits, suits, plan_fft};
