#include "random.h"

#include <float.h>
#include <math.h>

/* Each part of a dataset has a random sequence of its own. */
enum { PIXELS, SPECIALS, ROW, COLUMN };

static uint64_t sequence(const pb_Problem *problem, int part) {
    return pb_Random(problem->random.seed, part);
}

/* From 0 up to 1, with all of a float's 24 bits. */
static inline float fraction(uint64_t bits) {
    return (float)(int32_t)(bits >> 40) * 0x1p-24f;
}

/* Weights of both signs that add up to a little under 1, so that few u8 results saturate: a
 * saturated result hides errors. Their magnitudes add up to 5 at most. */
static void make_weights(const pb_Problem *problem, int part, int count, float *weights) {
    uint64_t seed = sequence(problem, part);
    double gain = 0.75 + fraction(pb_Random(seed, count)) / 4, total = 0;
    for (int i = 0; i < count; i++) {
        weights[i] = 4 * (fraction(pb_Random(seed, i)) - 0.5f);
        total += weights[i];
    }
    for (int i = 0; i < count; i++)
        weights[i] = (float)((weights[i] + gain - total / count) / count);
    if (problem->random.pattern == PB_EXTREME)
        for (int i = 0; i < count; i++)
            weights[i] *= 2;
    /* A zero weight must still spread NaN. */
    if (problem->random.pattern == PB_SPECIAL && count > 2)
        weights[pb_Random(seed, count + 1) % count] = 0;
}

/* Means keep the sum. The zero weight of the pattern `special` is kept too. */
static void make_symmetric(float *weights, int count) {
    for (int i = 0, j = count - 1; i < j; i++, j--)
        weights[i] = weights[j] =
            weights[i] == 0 || weights[j] == 0 ? 0 : (weights[i] + weights[j]) / 2;
}

void pb_MakeRandomWeights(const pb_Problem *problem, pb_Filter *filter, bool symmetric) {
    if (filter->separable) {
        make_weights(problem, ROW, filter->mask_width, filter->weights);
        make_weights(problem, COLUMN, filter->mask_height, filter->weights + filter->mask_width);
        if (symmetric) {
            make_symmetric(filter->weights, filter->mask_width);
            make_symmetric(filter->weights + filter->mask_width, filter->mask_height);
        }
    } else {
        make_weights(problem, ROW, filter->mask_width * filter->mask_height, filter->weights);
    }
}

PB_VECTORISED static void make_noise(uint64_t seed, size_t first, size_t count, float *values) {
    for (size_t i = 0; i < count; i++)
        values[i] = 255 * fraction(pb_Random(seed, first + i));
}

/* Results overflow the narrower output types. Partial sums must not, as the bound does not allow
 * for that: the weights can make a value 100 times larger. */
static void push_to_extremes(const pb_Filter *filter, size_t count, float *values) {
    const float largest[] = {[PB_U8] = UINT8_MAX, [PB_F16] = 65504, [PB_F32] = FLT_MAX / 128};
    float high = PB_MIN(largest[filter->type], filter->half_sums ? 65504 / 128.0f : FLT_MAX);
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] > 96 ? high : -high;
}

/* They are rare enough that most windows have none. */
static void add_specials(const pb_Problem *problem, size_t first, size_t count, float *values) {
    const pb_Filter *filter = problem->data;
    const float denormal = filter->type == PB_F16 ? 0x1.8p-20f : 0x1.8p-140f;
    const float specials[] = {NAN, INFINITY, -INFINITY, denormal, -denormal, -0.0f};
    uint64_t seed = sequence(problem, SPECIALS);
    uint64_t odds = 32 + (uint64_t)8 * PB_MIN(filter->mask_width, filter->width) *
                             PB_MIN(filter->mask_height, filter->height);
    for (size_t i = 0; i < count; i++) {
        uint64_t draw = pb_Random(seed, first + i) % odds;
        if (draw < PB_COUNT(specials))
            values[i] = specials[draw];
    }
}

void pb_MakeRandomValues(const pb_Problem *problem, size_t first, size_t count, float *values) {
    uint64_t seed = sequence(problem, PIXELS);
    make_noise(seed, first, count, values);
    if (problem->random.pattern == PB_FLAT)
        for (size_t i = 0; i < count; i++)
            make_noise(seed, 0, 1, &values[i]);
    else if (problem->random.pattern == PB_EXTREME)
        push_to_extremes(problem->data, count, values);
    else if (problem->random.pattern == PB_SPECIAL)
        add_specials(problem, first, count, values);
}
