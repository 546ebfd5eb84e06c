/* The two passes of `panel`, and the order of the floats between them. */
#include "filter_cpu.cl"

typedef float Source;
#define read_source read_floats
#define FOLDS_COLUMN (COLUMN_SYMMETRY != 0)
#include "filter_cpu_weights.cl"

/* A row of the panel is dealt out to HANDS runs: with four, the first has values 0, 4, 8 and so on.
 * One value further on is then the same place in the next run, so a tile's vectors share most of
 * their loads. Bytes come in that order at no cost. With 2 or 4 channels it would share less than
 * the plain order does. */
#if defined(CAN_DEAL_BYTES) && CHANNELS % 2
#define HANDS 4
#define read_hand(values) read_dealt_bytes(values, 0)
#define store_vectors store_dealt_bytes
#else
#define HANDS 1
#define read_hand read_values
#define store_vectors store_tile_row
#endif

/* The column pass for one vector in each of the panel's rows. The window slides down in registers.
 * Were the stores not volatile, compilers would put them off, and spill. */
INLINE void filter_column(global const Value *source, size_t pitch, size_t vector, const Mask *mask,
                          global float *panel) {
    const size_t hand = vector % HANDS, place = vector / HANDS * LANES;
    Floats values[BLOCK_ROWS];
#pragma unroll
    for (int row = 0; row < BLOCK_ROWS; row++) {
        values[row] = read_hand(source + place * HANDS + hand + row * pitch);
        const int top = row - LAG;
        if (top < 0)
            continue;
        Floats sum = -0.0f;
#pragma unroll
        for (int v = 0; v < COLUMN_WEIGHTS; v++)
            sum += column_weight(mask, v) * column_term(values[top + v], values[row - v], v);
        *(global volatile Floats *)(panel + top * SPAN + hand * (SPAN / HANDS) + place) = sum;
    }
}

INLINE Floats read_vector(global const float *values, int i, int u) {
    if (HANDS == 1)
        return read_shifted(values + i * LANES, u * CHANNELS);
    const int x = i + u * CHANNELS;
    return read_floats(values + x % HANDS * (SPAN / HANDS) + x / HANDS);
}

/* The row pass for one row of a tile. A vector at a time, and from the middle outwards, it needs
 * the fewest registers. */
INLINE void filter_row(global const float *values, const Mask *mask, global Result *results) {
    Floats sums[TILE_VECTORS];
#pragma unroll
    for (int i = 0; i < TILE_VECTORS; i++) {
        sums[i] = -0.0f;
#pragma unroll
        for (int u = ROW_WEIGHTS - 1; u >= 0; u--)
            sums[i] += weight_at(mask, u) * read_folded(values, i, u, 0);
    }
    store_vectors(sums, results);
}
