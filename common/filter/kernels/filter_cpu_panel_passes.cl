/* The two passes of `panel`, and the order of the floats between them. */
#include "filter_cpu_block.cl"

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

/* The values that give each hand one vector. */
#define DEAL_VALUES (HANDS * LANES)

INLINE int whole_deals(int values) {
    return ROUND_UP(values, DEAL_VALUES);
}

/* The column pass for one vector in each of the panel's rows. The window slides down in registers.
 * Were the stores not volatile, compilers would put them off, and spill. */
INLINE void filter_column(global const Value *source, size_t pitch, const Mask *mask,
                          global float *target) {
    Floats values[BLOCK_ROWS];
#pragma unroll
    for (int row = 0; row < BLOCK_ROWS; row++) {
        values[row] = read_hand(source + row * pitch);
        const int top = row - LAG;
        if (top < 0)
            continue;
        Floats sum = -0.0f;
#pragma unroll
        for (int v = 0; v < COLUMN_WEIGHTS; v++)
            sum += column_weight(mask, v) * column_term(values[top + v], values[row - v], v);
        *(global volatile Floats *)(target + top * SPAN) = sum;
    }
}

/* The same for places `begin` to `end` of the panel, which are whole deals. */
INLINE void filter_columns(Rows source, uint begin, uint end, const Mask *mask,
                           global float *panel) {
#pragma unroll 1
    for (size_t vector = 0; vector < (end - begin) / LANES; vector++) {
        const size_t hand = vector % HANDS, place = vector / HANDS * LANES;
        filter_column(source.first + place * HANDS + hand, source.pitch, mask,
                      panel + (begin / HANDS + hand * (SPAN / HANDS) + place));
    }
}

/* The end of one panel is the start of the next. Copying it is quicker than summing it again. */
INLINE void carry_over(global float *panel) {
#pragma unroll 1
    for (int run = 0; run < PANEL_ROWS * HANDS; run++, panel += SPAN / HANDS)
#pragma unroll
        for (int i = 0; i < whole_deals(REACH) / HANDS; i += LANES)
            store_floats(read_floats(panel + PANEL_VALUES / HANDS + i), panel + i);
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
