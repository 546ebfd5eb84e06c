/* The plan of kernels/tuned_gpu_matrix.cl, and when its arithmetic meets the error bound. */
#include "tuned_gpu.h"

#include <math.h>

enum { BLOCK = 8, WARP_WIDTH = 64, WARP_HEIGHT = 16, MOST_BAND_BLOCKS = 20 };

static int band_blocks(const pb_Filter *filter) {
    return PB_DIVIDE_UP(pb_FilterReach(filter), BLOCK) + 1;
}

/* In units of 2^-24 of the sum of |weight * pixel|, of which the bound allows taps + 8:
 *   - NVIDIA's matrix units cut each product to 25 bits below the largest term: 1/2 a tap.
 *   - They cut the running sum likewise, and the new one to 24 bits: 5/2 an instruction.
 *   - A weight's two halves keep 22 bits, and adding their sums rounds once: 5.
 * A weight too small for that is off by under 2^-40. That cannot move an integer result, whose sum
 * is at least 1/2 wherever rounding is in doubt; a float result has no such floor. */
static bool meets_bound(const pb_Filter *filter) {
    const float largest_weight = 65504 / 16.0f;
    for (int tap = 0; tap < filter->taps; tap++)
        if (fabsf(filter->weights[tap]) > largest_weight)
            return false;
    int instructions = filter->mask_height * PB_DIVIDE_UP(band_blocks(filter), 2);
    return (filter->out_type == PB_U8 || filter->out_type == PB_I32) &&
           0.5 * filter->taps + 2.5 * instructions + 5 <= filter->taps + 8;
}

static bool fits_group(const pb_Filter *filter, const pb_Device *device, int across, int down) {
    int blocks = band_blocks(filter);
    int pitch = ((across - 1) * WARP_WIDTH / BLOCK + PB_ROUND_UP(BLOCK + blocks - 1, 2)) | 1;
    int factors = (down * WARP_HEIGHT + filter->mask_height - 1) * pitch * 16 +
                  filter->mask_height * (blocks + 1) * BLOCK * 4;
    int results = across * down * WARP_HEIGHT * (WARP_WIDTH + 4) * 4;
    return (cl_ulong)PB_MAX(factors, results) < device->local_memory &&
           across * down * PB_WARP <= pb_WidestGroup(device);
}

static bool fits(const pb_Filter *filter, const pb_Device *device) {
    return filter->type == PB_U8 && !filter->separable && band_blocks(filter) <= MOST_BAND_BLOCKS &&
           meets_bound(filter) && fits_group(filter, device, 1, 1);
}

static bool suits(const pb_Filter *filter, const pb_Device *device) {
    return pb_HasPtx(device) && filter->taps > 30;
}

static void plan_matrix(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan) {
    const pb_Device *device = plan->device;
    int down = 4;
    while (!fits_group(filter, device, 1, down))
        down /= 2;
    int across = pb_IntegerSetting(plan, "across", "1 2 4", 1);
    down = pb_IntegerSetting(plan, "down", "1 2 4 8", down);
    if (!fits_group(filter, device, across, down))
        pb_Skip(plan, "a tile of %dx%d warps is too large for \"%s\"", across, down, device->name);

    plan->source = "tuned_gpu_matrix.cl";
    pb_Define(plan, "WARPS_ACROSS", across);
    pb_Define(plan, "WARPS_DOWN", down);
    pb_Launch launch = pb_FilterLaunch(plan, filter, buffers, "filter_matrix");
    pb_SetTiles(&launch, across * down * PB_WARP,
                PB_DIVIDE_UP(buffers->values, across * WARP_WIDTH),
                PB_DIVIDE_UP(plan->band.rows, down * WARP_HEIGHT));
    pb_AddLaunch(plan, launch);
}

const pb_GpuMethod pb_gpu_matrix = {fits, suits, plan_matrix};
