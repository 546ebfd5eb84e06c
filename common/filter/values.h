/* The types that images hold, and conversions between them and floats. */
#ifndef PB_VALUES_H
#define PB_VALUES_H

#include <parboil/common.h>

/* kernels/filter.cl has the same numbers. */
typedef enum { PB_U8, PB_F16, PB_F32, PB_I32 } pb_Type;
typedef enum { PB_ROUND_NEAREST, PB_ROUND_AMD } pb_Rounding;

typedef union {
    float value;
    uint32_t bits;
} pb_Float;

typedef struct {
    const char *name;
    char kind; /* NumPy's letter for it. */
    size_t size;
} pb_TypeInfo;

extern const pb_TypeInfo pb_types[PB_I32 + 1];

/* Exact for u8, f16 and f32, the types that an input can have. */
void pb_DecodeValues(pb_Type type, const void *source, size_t count, float *values);

/* Integers saturate, and NaN gives 0. `rounding` is for them alone. */
void pb_EncodeValues(pb_Type type, pb_Rounding rounding, const float *values, size_t count,
                     void *target);

/* The nearest value that `type` has. */
float pb_NearestValue(pb_Type type, float value);

#endif
