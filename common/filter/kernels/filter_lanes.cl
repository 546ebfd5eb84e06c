/* filter.cl's loads and stores for LANES consecutive values (1, 4, 8 or 16), at any alignment. */
#include "filter.cl"
#include "vectors.cl"

/* WIDE(float) is float8 where LANES is 8. */
#if LANES == 1
#define WIDE(name) name
#define LOAD_LANES(pointer) (*(pointer))
#define STORE_LANES(lanes, pointer) (*(pointer) = (lanes))
#else
#define WIDE(name) VECTOR(name, LANES)
#define LOAD_LANES(pointer) WIDE(vload)(0, pointer)
#define STORE_LANES(lanes, pointer) WIDE(vstore)(lanes, 0, pointer)
#endif

typedef WIDE(float) Floats;

Floats load_values(global const Value *values) {
#if TYPE == F16
    return WIDE(vload_half)(0, (global const half *)values);
#else
    return WIDE(convert_float)(LOAD_LANES(values));
#endif
}

WIDE(int) round_to_ints(Floats sums) {
    Floats whole = isnan(sums) ? 0.0f : ROUND(sums);
    WIDE(int) in_range = WIDE(convert_int)(clamp(whole, -0x1p31f, 0x1.fffffep30f));
    return whole >= 0x1p31f ? INT_MAX : in_range;
}

void store_results(Floats sums, global Result *results) {
#if OUT_TYPE == U8
    STORE_LANES(WIDE(convert_uchar)(fmin(fmax(ROUND(sums), 0.0f), 255.0f)), results);
#elif OUT_TYPE == F16
    WIDE(vstore_half)(sums, 0, (global half *)results);
#elif OUT_TYPE == F32
    STORE_LANES(sums, results);
#else
    STORE_LANES(round_to_ints(sums), results);
#endif
}
