/* The plan of kernels/tuned_gpu_march.cl. */
#include "tuned_gpu.h"

enum { MOST_SUMS = 64, LONGEST_RUN = 48, CACHED_UNROLLED = 1600, MOST_UNROLLED = 4096 };

static bool fits_stride(const pb_Filter *filter, int stride) {
    return filter->mask_height * stride <= MOST_SUMS &&
           stride + pb_FilterReach(filter) <= LONGEST_RUN &&
           4 * stride * filter->taps <= MOST_UNROLLED;
}

static bool fits(const pb_Filter *filter, const pb_Device *) {
    return fits_stride(filter, 4);
}

/* Neighbouring items read and convert the same values again, more so with several channels, and
 * warps at the image's edges are slow. Only small masks or large images make up for that. */
static bool suits(const pb_Filter *filter, const pb_Device *device) {
    int area = filter->mask_width * filter->mask_height;
    bool large = pb_FilterLoad(filter, device) == PB_LARGE;
    if (filter->channels > 1)
        return area <= 9 || (area <= 30 && large && filter->type == PB_U8);
    bool aligned = pb_RowAlignment(filter) >= 8;
    return area <= 9 || (area <= 30 && (large || aligned)) || (area <= 49 && large && aligned);
}

static int builtin_stride(const pb_Filter *filter, pb_Load load) {
    int area = filter->mask_width * filter->mask_height;
    int most = filter->type == PB_U8 ? 30 : filter->type == PB_F16 && filter->channels == 1 ? 9 : 0;
    bool busy = load >= (filter->channels > 1 ? PB_MEDIUM : PB_LARGE);
    return area <= most && busy && fits_stride(filter, 8) ? 8 : 4;
}

/* Longer marches read fewer rows twice. That pays where arithmetic, not memory, sets the pace, and
 * while the unrolled code stays in the instruction cache. */
static int builtin_rows(const pb_Filter *filter, pb_Load load, int stride) {
    int shortest_mask = filter->type == PB_U8 ? 2 : filter->type == PB_F16 ? 5 : 7;
    bool pays = filter->mask_height >= shortest_mask && 8 * stride * filter->taps < CACHED_UNROLLED;
    return load == PB_LARGE && pays ? 8 : 4;
}

static void plan_march(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan) {
    pb_Load load = pb_FilterLoad(filter, plan->device);
    int stride = pb_IntegerSetting(plan, "stride", "4 8", builtin_stride(filter, load));
    int rows = pb_IntegerSetting(plan, "rows", "1 2 4 6 8 12", builtin_rows(filter, load, stride));
    bool memory_bound = filter->type == PB_F32 && filter->mask_width * filter->mask_height <= 9;
    int items = pb_IntegerSetting(plan, "items", "32 64 128 256",
                                  memory_bound && load == PB_LARGE ? 256 : 128);
    rows = PB_MIN(rows, plan->band.rows);
    if (!fits_stride(filter, stride) || rows * stride * filter->taps > MOST_UNROLLED)
        pb_Skip(plan, "%d rows of %d values are too many for one item", rows, stride);

    plan->source = "tuned_gpu_march.cl";
    pb_Define(plan, "STRIDE", stride);
    pb_Define(plan, "ROWS", rows);
    pb_Launch launch = pb_LaunchWithMask(plan, filter, buffers, "filter_march");
    launch.global[0] = PB_DIVIDE_UP(buffers->values, stride);
    launch.global[1] = PB_DIVIDE_UP(plan->band.rows, rows);
    launch.local[0] = items;
    pb_AddLaunch(plan, launch);
}

const pb_GpuMethod pb_gpu_march = {fits, suits, plan_march};
