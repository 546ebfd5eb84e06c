/* The CPU shape's method from bytes to bytes. kernels/filter_cpu_dot.cl has the picture. */
#include "tuned_cpu.h"

#include <math.h>

enum { LONGEST_SIDE = 31, LEVELS = UINT8_MAX + 1 };

/* The most bits after the point that leave each weight in a short, and each sum in an int. The
 * kernel also takes the weights at a column's ends from those beside them. */
static int find_shift(const pb_Filter *filter) {
    const float *weights = filter->weights;
    const int width = filter->mask_width;
    double largest = 0, total = 0;
    for (int tap = 0; tap < filter->taps; tap++) {
        largest = fmax(largest, fabsf(weights[tap]));
        total += fabsf(weights[tap]);
        if (filter->mask_height % 2 && (tap < width || tap >= filter->taps - width)) {
            double beside = weights[tap < width ? tap + width : tap - width];
            largest = fmax(largest, fabs(beside - weights[tap]));
        }
    }
    return ilogb(fmin((INT16_MAX - 1) / largest, 0x1p30 / (LEVELS * total + 1)));
}

/* The width of the range, in levels, in which the rounded weights leave a sum. It is at least
 * that of the kernel, which allows a step for each tap's carry and rounds each tap's loss up. */
static double find_doubt(const pb_Filter *filter) {
    double step = ldexp(1, -find_shift(filter)), lost = 0;
    for (int tap = 0; tap < filter->taps; tap++)
        lost += fabs(remainder(filter->weights[tap], step));
    return LEVELS * lost + 2 * filter->taps * step;
}

static bool fits(const pb_Filter *filter, const pb_Device *) {
    return !filter->separable && filter->type == PB_U8 && filter->out_type == PB_U8 &&
           filter->mask_height > 1 &&
           PB_MAX(filter->mask_width, filter->mask_height) <= LONGEST_SIDE &&
           find_shift(filter) >= 8 && find_doubt(filter) < 0.25;
}

static bool is_in_doubt(double sum, double doubt) {
    return fabs(sum - floor(sum) - 0.5) <= doubt / 2;
}

static double share_in_noise(const pb_Filter *filter, double doubt) {
    const int samples = 4096;
    int count = 0;
    for (int sample = 0; sample < samples; sample++) {
        double sum = 0;
        for (int tap = 0; tap < filter->taps; tap++)
            sum += filter->weights[tap] * (double)(pb_Random(sample, tap) % LEVELS);
        count += is_in_doubt(sum, doubt);
    }
    return (double)count / samples;
}

static double share_in_flat_areas(const pb_Filter *filter, double doubt) {
    double gain = 0;
    for (int tap = 0; tap < filter->taps; tap++)
        gain += filter->weights[tap];
    int count = 0;
    for (int level = 0; level < LEVELS; level++)
        count += is_in_doubt(gain * level, doubt);
    return (double)count / LEVELS;
}

/* The share of results that are summed twice. It can be far above the doubt itself: with weights in
 * tenths, every tenth sum is a tie. */
static double share_in_doubt(const pb_Filter *filter) {
    double doubt = find_doubt(filter);
    return fmax(share_in_noise(filter, doubt), share_in_flat_areas(filter, doubt));
}

/* Other compilers get the kernel's portable arithmetic, which is slower than floats. */
static bool compiles_for_avx2([[maybe_unused]] const pb_Device *device) {
#ifdef __x86_64__
    return device->type == PB_CPU && strcmp(device->platform, "Portable Computing Language") == 0 &&
           __builtin_cpu_supports("avx2");
#else
    return false;
#endif
}

/* Narrow masks share too few loads, and small ones do not repay splitting the channels. */
static bool is_large_enough(const pb_Filter *filter) {
    if (filter->out_width < 128 || filter->out_height < 64)
        return false;
    if (filter->channels > 1)
        return filter->mask_width >= 4 && filter->taps >= 42;
    return filter->mask_width >= PB_MIN(filter->mask_height, 4) && filter->taps >= 9;
}

static bool loses_to_transforms(const pb_Filter *filter, const pb_Plan *plan, int lanes) {
    return filter->taps > 240 && pb_cpu_fft.fits(filter, plan->device) &&
           pb_cpu_fft.suits(filter, plan, lanes);
}

/* The more taps, the more is saved to spend on doubts. */
static bool suits(const pb_Filter *filter, const pb_Plan *plan, int lanes) {
    return lanes == 8 && compiles_for_avx2(plan->device) && is_large_enough(filter) &&
           !loses_to_transforms(filter, plan, lanes) &&
           share_in_doubt(filter) <= fmin(0.004 + 0.001 * filter->taps, 0.04);
}

/* That of the kernel's `Work`. */
static int work_floats(const pb_Filter *filter, int lanes, int rows, int pixels) {
    int width = pixels + PB_ROUND_UP(filter->mask_width - 1, PB_TILE_VECTORS * lanes);
    int plane = (rows + filter->mask_height) * width / (int)sizeof(float);
    int panel = 2 * plane, copies_planes_and_results = 3 * filter->channels * plane;
    int exact = filter->mask_height * PB_ROUND_UP(filter->mask_width, lanes);
    int paired = (filter->mask_height + 4) * filter->mask_width + 2;
    return PB_ROUND_UP(panel + copies_planes_and_results + exact + paired, PB_LINE_FLOATS);
}

/* A panel is filled whole, so those across a row should come out even. */
static int default_pixels(const pb_Filter *filter) {
    int panels = PB_DIVIDE_UP(filter->out_width, 256);
    return PB_ROUND_UP(PB_DIVIDE_UP(filter->out_width, panels), 64);
}

static pb_CpuShape plan_dot(const pb_Filter *filter, int lanes, pb_Plan *plan) {
    int rows = pb_IntegerSetting(plan, "panel_rows", "4 8 12 16", 16);
    int pixels =
        pb_IntegerSetting(plan, "panel_pixels", "64 128 192 256 512", default_pixels(filter));
    plan->source = "filter_cpu_dot.cl";
    pb_Define(plan, "PANEL_ROWS", rows);
    pb_Define(plan, "PANEL_PIXELS", pixels);
    pb_Define(plan, "SHIFT", find_shift(filter));
    pb_CpuShape shape =
        pb_OverlappingBlocks(filter, rows, work_floats(filter, lanes, rows, pixels));
    shape.grain_values = shape.strip_grain = PB_CACHE_LINE * filter->channels;
    shape.can_fetch_results = shape.rewrites_results = true;
    return shape;
}

const pb_CpuMethod pb_cpu_dot = {fits, suits, plan_dot};
