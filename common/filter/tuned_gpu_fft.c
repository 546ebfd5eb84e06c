/* The plan of kernels/tuned_gpu_fft.cl. */
#include "tuned_gpu.h"

#include <string.h>

enum { RADIX = 16, SIDE = RADIX * RADIX, POINT_SIZE = 2 * sizeof(double), FEWEST_LINES = 4 };

/* Those of the kernel's `Plane` and `Spectrum`, of a line's EXCHANGE_POINTS, and of a group's peak
 * with its padding. */
enum {
    PLANE_SIZE = SIDE * SIDE * POINT_SIZE,
    SPECTRUM_SIZE = PLANE_SIZE + (SIDE + 1) * POINT_SIZE,
    EXCHANGE_SIZE = (RADIX * (RADIX + 1) + 1) * POINT_SIZE,
    PEAK_SIZE = POINT_SIZE,
};

static int yield_rows(const pb_Filter *filter) {
    return SIDE - filter->mask_height + 1;
}

static int pairs_across(const pb_Filter *filter) {
    return PB_DIVIDE_UP(filter->out_width, 2 * (SIDE - filter->mask_width + 1));
}

static double products(const pb_Filter *filter) {
    return (double)filter->out_width * filter->out_height * filter->channels * filter->taps;
}

static bool fits_lines(const pb_Device *device, int lines) {
    return (cl_ulong)lines * EXCHANGE_SIZE + PEAK_SIZE <= device->local_memory &&
           lines * RADIX <= pb_WidestGroup(device);
}

/* Even the lowest band has a whole row of patches. A problem with fewer products than a plane has
 * points cannot gain, and would keep a simulator busy for minutes. */
static bool fits(const pb_Filter *filter, const pb_Device *device) {
    uint64_t planes = (uint64_t)pairs_across(filter) * filter->channels;
    return !filter->separable && products(filter) >= SIDE * SIDE && device->has_double &&
           fits_lines(device, FEWEST_LINES) && (planes + 1) * PLANE_SIZE <= device->max_buffer &&
           pb_gpu_tile.fits(filter, device);
}

/* OpenCL does not tell how fast doubles are. These GPUs run them at half the rate of floats, where
 * most others run them 16 to 64 times slower. */
static bool has_fast_doubles(const pb_Device *device) {
    return device->ptx_target == 80 || device->ptx_target == 90 || device->ptx_target == 100;
}

/* Costs are in the multiply-adds that `tile` does in the same time. */
static bool suits(const pb_Filter *filter, const pb_Device *device) {
    const double each_value = 390, launches = 6e8, matrix_gain = 3;
    int pairs = pairs_across(filter) * PB_DIVIDE_UP(filter->out_height, yield_rows(filter));
    double cost = launches + 2.0 * pairs * SIDE * SIDE * filter->channels * each_value;
    return has_fast_doubles(device) &&
           cost < products(filter) / (pb_gpu_matrix.fits(filter, device) ? matrix_gain : 1);
}

/* A launch with `count` lines for each pair of patches. */
static void add_lines(pb_Plan *plan, pb_Launch launch, int lines, int count, const int pairs[2]) {
    pb_SetTiles(&launch, lines * RADIX, PB_DIVIDE_UP(count, lines), pairs[0]);
    launch.global[2] = pairs[1];
    pb_AddLaunch(plan, launch);
}

static void plan_fft(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan) {
    int lines = pb_IntegerSetting(plan, "lines", "4 8", fits_lines(plan->device, 8) ? 8 : 4);
    if (!fits_lines(plan->device, lines))
        pb_Skip(plan, "%d lines are too many for \"%s\"", lines, plan->device->name);
    pb_Define(plan, "LINES", lines);
    pb_Launch direct = pb_TileLaunch(filter, buffers, plan);
    plan->source = "tuned_gpu_fft.cl";

    const int grid[2] = {pairs_across(filter), PB_DIVIDE_UP(plan->band.rows, yield_rows(filter))};
    const int pairs = grid[0] * grid[1], channels = filter->channels;
    const int tiles = (int)(direct.global[0] / direct.local[0] * direct.global[1]);
    pb_Argument spectrum = pb_AddScratch(plan, "spectrum", SPECTRUM_SIZE);
    pb_Argument planes = pb_AddScratch(plan, "planes", (uint64_t)pairs * channels * PLANE_SIZE);
    pb_Argument peaks = pb_AddScratch(plan, "peaks", pairs * sizeof(uint32_t));
    pb_Argument doubts = pb_AddScratch(plan, "doubts", tiles * sizeof(uint32_t));

    pb_Launch mask = {"transform_mask", .arguments = {buffers->weights, spectrum, peaks,
                                                      pb_Int(pairs), doubts, pb_Int(tiles)}};
    pb_SetTiles(&mask, lines * RADIX, SIDE, 1);
    pb_AddLaunch(plan, mask);

    const pb_Argument shared[] = {spectrum, planes, peaks, doubts};
    pb_Launch rows = pb_FilterLaunch(plan, filter, buffers, "transform_rows");
    memcpy(rows.arguments + PB_FILTER_ARGUMENTS, shared, sizeof shared);
    add_lines(plan, rows, lines, SIDE * channels, grid);
    add_lines(plan, (pb_Launch){"filter_planes", .arguments = {spectrum, planes}}, lines,
              SIDE * channels, grid);
    rows.kernel = "restore_rows";
    add_lines(plan, rows, lines, yield_rows(filter) * channels, grid);

    bool has_mask = direct.arguments[PB_FILTER_ARGUMENTS].kind != PB_NO_ARGUMENT;
    direct.arguments[PB_FILTER_ARGUMENTS + has_mask] = doubts;
    pb_AddLaunch(plan, direct);
}

const pb_GpuMethod pb_gpu_fft = {fits, suits, plan_fft};
