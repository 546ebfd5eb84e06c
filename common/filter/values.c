#include "values.h"

#include <math.h>
#include <string.h>

const pb_TypeInfo pb_types[] = {
    [PB_U8] = {"u8", 'u', 1},
    [PB_F16] = {"f16", 'f', 2},
    [PB_F32] = {"f32", 'f', 4},
    [PB_I32] = {"i32", 'i', 4},
};

/* Halves are converted with bit operations and no branches, so that the loops below vectorise on
 * any compiler. A float has 13 more fraction bits than a half, and its exponent's bias is 112 more.
 */
enum { EXTRA_BITS = 13, EXTRA_BIAS = 112 << 23 };
enum { HALF_SIGN = 0x8000, HALF_NORMAL = 0x0400, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

static inline float from_half(uint16_t half) {
    int32_t magnitude = half & ~HALF_SIGN;
    uint32_t bias = magnitude >= HALF_INFINITY ? 2 * EXTRA_BIAS : EXTRA_BIAS;
    pb_Float denormal = {.value = (float)magnitude * 0x1p-24f};
    uint32_t bits = magnitude < HALF_NORMAL ? denormal.bits : (magnitude << EXTRA_BITS) + bias;
    return (pb_Float){.bits = bits | (uint32_t)(half & HALF_SIGN) << 16}.value;
}

static inline uint16_t to_half(float value) {
    pb_Float magnitude = {.value = fabsf(value)};
    uint32_t odd = magnitude.bits >> EXTRA_BITS & 1;
    uint32_t normal = (magnitude.bits - EXTRA_BIAS + 0xfff + odd) >> EXTRA_BITS;
    /* The last place of 0.5 is a denormal half's, so this addition does the rounding. */
    uint32_t denormal = (pb_Float){.value = magnitude.value + 0.5f}.bits & 0xffff;
    uint32_t half = magnitude.value < 0x1p-14f ? denormal : PB_MIN(normal, HALF_INFINITY);
    half = isnan(value) ? HALF_NAN : half;
    return (uint16_t)(half | ((pb_Float){.value = value}.bits >> 16 & HALF_SIGN));
}

static inline float to_whole(float value, pb_Rounding rounding) {
    float whole = rounding == PB_ROUND_AMD ? truncf(value + 0.5f) : rintf(value);
    return isnan(value) ? 0 : whole;
}

static inline uint8_t to_u8(float whole) {
    return (uint8_t)(int32_t)PB_CLAMP(whole, 0, UINT8_MAX);
}

static inline int32_t to_i32(float whole) {
    return whole >= 0x1p31f ? INT32_MAX : (int32_t)PB_MAX(whole, -0x1p31f);
}

PB_VECTORISED void pb_DecodeValues(pb_Type type, const void *restrict source, size_t count,
                                   float *restrict values) {
    if (type == PB_U8) {
        for (size_t i = 0; i < count; i++)
            values[i] = ((const uint8_t *)source)[i];
    } else if (type == PB_F16) {
        for (size_t i = 0; i < count; i++)
            values[i] = from_half(((const uint16_t *)source)[i]);
    } else {
        memcpy(values, source, count * sizeof *values);
    }
}

PB_VECTORISED void pb_EncodeValues(pb_Type type, pb_Rounding rounding, const float *restrict values,
                                   size_t count, void *restrict target) {
    switch (type) {
    case PB_U8:
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)target)[i] = to_u8(to_whole(values[i], rounding));
        break;
    case PB_F16:
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)target)[i] = to_half(values[i]);
        break;
    case PB_F32:
        memcpy(target, values, count * sizeof *values);
        break;
    case PB_I32:
        for (size_t i = 0; i < count; i++)
            ((int32_t *)target)[i] = to_i32(to_whole(values[i], rounding));
        break;
    }
}

float pb_NearestValue(pb_Type type, float value) {
    if (type == PB_F16)
        return from_half(to_half(value));
    return type == PB_U8 ? (float)to_u8(to_whole(value, PB_ROUND_NEAREST)) : value;
}
