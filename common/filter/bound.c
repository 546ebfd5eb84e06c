/* Rounding never changes the order of two numbers. So an output is within the bound, plus half a
 * unit in its last place, when it lies between the two ends of the bound, each rounded as outputs
 * are. That one rule also covers saturation, overflow and `--rounding amd`. */
#include "bound.h"

#include <math.h>

pb_Bound pb_FilterBound(const pb_Filter *filter) {
    double largest = fmax(1, filter->largest_pixel);
    for (int i = 0; i < filter->taps; i++)
        largest = PB_MAX(largest, fabsf(filter->weights[i]));
    return (pb_Bound){
        .relative = (filter->taps + 8) * (filter->half_sums ? 0x1p-11 : 0x1p-24),
        .absolute = filter->taps * (filter->half_sums ? 0x1p-14 : 0x1p-126) * largest,
        .type = filter->out_type,
        .rounding = filter->rounding,
    };
}

/* The largest power of two that is not above the value's magnitude, kept between two others. */
static inline double leading_bit(double value, double least, double most) {
    union {
        double value;
        uint64_t bits;
    } number = {value};
    number.bits &= UINT64_C(0x7ff) << 52;
    return PB_CLAMP(number.value, least, most);
}

static inline double last_place(pb_Type type, double value) {
    if (type == PB_F16)
        return leading_bit(value, 0x1p-14, 0x1p15) * 0x1p-10;
    return type == PB_F32 ? leading_bit(value, 0x1p-126, 0x1p127) * 0x1p-23 : 1;
}

static inline double round_to_half(double value) {
    /* Adding this number pushes out all the bits that a half lacks. */
    double shifter = last_place(PB_F16, value) * 0x1.8p52;
    double rounded = (value + shifter) - shifter;
    return fabs(rounded) > 65504 ? copysign(INFINITY, value) : rounded;
}

PB_VECTORISED static void round_block(const pb_Bound *bound, double *restrict values) {
    if (bound->type == PB_F32) {
        for (int i = 0; i < PB_BLOCK; i++)
            values[i] = (float)values[i];
    } else if (bound->type == PB_F16) {
        for (int i = 0; i < PB_BLOCK; i++)
            values[i] = round_to_half(values[i]);
    } else {
        double least = bound->type == PB_U8 ? 0 : INT32_MIN;
        double most = bound->type == PB_U8 ? UINT8_MAX : INT32_MAX;
        for (int i = 0; i < PB_BLOCK; i++) {
            double value = isnan(values[i]) ? 0 : values[i];
            double whole = bound->rounding == PB_ROUND_AMD ? trunc(value + 0.5) : rint(value);
            values[i] = PB_CLAMP(whole, least, most);
        }
    }
}

PB_VECTORISED void pb_AllowedRanges(const pb_Bound *bound, const double *sums,
                                    const double *magnitudes, pb_Ranges *restrict ranges) {
    for (int i = 0; i < PB_BLOCK; i++) {
        double slack = bound->relative * fabs(magnitudes[i]) + bound->absolute;
        slack = isfinite(sums[i]) ? slack : 0;
        ranges->low[i] = sums[i] - slack;
        ranges->high[i] = sums[i] + slack;
    }
    round_block(bound, ranges->low);
    round_block(bound, ranges->high);
}

PB_VECTORISED void pb_WidenRanges(pb_Type type, pb_Ranges *ranges) {
    for (int i = 0; i < PB_BLOCK; i++) {
        ranges->low[i] -= last_place(type, ranges->low[i]);
        ranges->high[i] += last_place(type, ranges->high[i]);
    }
}

static inline bool is_inside(double value, double low, double high) {
    return ((value >= low) & (value <= high)) | ((isnan(value) != 0) & (isnan(low) != 0));
}

PB_VECTORISED int pb_FindOutlier(const pb_Ranges *ranges, pb_Type type, const void *values,
                                 int count, double *found) {
    double wide[PB_BLOCK];
    if (type == PB_I32) {
        for (int i = 0; i < count; i++)
            wide[i] = ((const int32_t *)values)[i];
    } else {
        float decoded[PB_BLOCK];
        pb_DecodeValues(type, values, count, decoded);
        for (int i = 0; i < count; i++)
            wide[i] = decoded[i];
    }
    int first = count;
    for (int i = 0; i < count; i++) {
        int place = is_inside(wide[i], ranges->low[i], ranges->high[i]) ? count : i;
        first = PB_MIN(first, place);
    }
    if (first == count)
        return -1;
    *found = wide[first];
    return first;
}
