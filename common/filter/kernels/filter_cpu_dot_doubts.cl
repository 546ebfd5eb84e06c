/* The results of `dot` that are in doubt: noting them, and summing them again in floats. */
#include "filter_cpu_dot_mask.cl"
#include "filter_cpu_dot_words.cl"

/* Whole vectors are read, so up to this many values past the mask meet weights of zero. */
#define SETTLING_OVERHANG (LANES - 1)

#define GROUP_PIXELS (TILE_VALUES < 32 ? TILE_VALUES : 32)
#define TILE_GROUPS (TILE_VALUES / GROUP_PIXELS)
#define ROW_GROUPS (PANEL_PIXELS / GROUP_PIXELS)

/* Where a panel's results go. */
typedef struct {
    global Result *first;
    size_t pitch;
    int pixels, rows;
} Target;

/* A bit for each result of a panel. A list would be shorter, but each tile would then wait to learn
 * where the one before it ends. */
typedef struct {
    uint groups[PANEL_ROWS * ROW_GROUPS];
} Doubts;

INLINE void note_doubts(uint *groups, Words flags) {
#pragma unroll
    for (int i = 0; i < TILE_GROUPS; i++)
        groups[i] = top_bits(flags, i);
}

INLINE float add_lanes(Floats values) {
#if LANES == 16
    float4 four = values.lo.lo + values.lo.hi + values.hi.lo + values.hi.hi;
#elif LANES == 8
    float4 four = values.lo + values.hi;
#else
    float4 four = values;
#endif
    return (four.x + four.z) + (four.y + four.w);
}

INLINE void settle(global const Value *corner, size_t pitch, global const Mask *mask,
                   global Result *result) {
    Floats sums = -0.0f;
#pragma unroll
    for (int v = 0; v < MASK_HEIGHT; v++)
#pragma unroll
        for (int i = 0; i < ROW_VECTORS; i++)
            sums += mask->exact[v][i] * read_values(corner + v * pitch + i * LANES);
#ifdef X86
    const Floats sum = add_lanes(sums), row[TILE_VECTORS] = {sum, sum, sum, sum};
    *result = pack_bytes(row).x;
#else
    store_result(add_lanes(sums), result);
#endif
}

/* The groups that have any doubt are listed first, as a branch on each could not be predicted. */
INLINE void settle_doubts(const Doubts *doubts, Rows plane, global const Mask *mask,
                          Target target) {
    ushort listed[PANEL_ROWS * ROW_GROUPS];
    size_t count = 0;
#pragma unroll 8
    for (size_t group = 0; group < target.rows * ROW_GROUPS; group++) {
        listed[count] = group;
        count += doubts->groups[group] != 0;
    }
    for (size_t i = 0; i < count; i++) {
        const size_t row = listed[i] / ROW_GROUPS, left = listed[i] % ROW_GROUPS * GROUP_PIXELS;
        uint bits = doubts->groups[listed[i]];
        do {
            const size_t x = left + 31 - clz(bits & -bits);
            settle(plane.first + row * plane.pitch + x, plane.pitch, mask,
                   target.first + row * target.pitch + x);
        } while ((bits &= bits - 1) != 0);
    }
}
