/* `march` for separable filters on cores with few registers. It carries the row pass's latest
 * results. Unlike sums, these are written once and then only read, so those that find no register
 * hold nothing up. */

/* The row pass's results for the block, after the LAG rows that were carried. */
typedef struct {
    global Floats *carried;
    Floats fresh[BLOCK_ROWS][TILE_VECTORS];
} Filtered;

INLINE Floats filtered_at(const Filtered *filtered, int row, int i) {
    return row < LAG ? filtered->carried[row * TILE_VECTORS + i] : filtered->fresh[row - LAG][i];
}

/* The column pass, over the rows from `top` on. */
INLINE void sum_column(Floats sums[TILE_VECTORS], const Filtered *filtered, int top,
                       const Mask *mask) {
#pragma unroll
    for (int v = 0; v < COLUMN_WEIGHTS; v++)
#pragma unroll
        for (int i = 0; i < TILE_VECTORS; i++) {
            Floats term = column_term(filtered_at(filtered, top + v, i),
                                      filtered_at(filtered, top + LAG - v, i), v);
            sums[i] = (v > 0 ? sums[i] : -0.0f) + column_weight(mask, v) * term;
        }
}

/* Takes the tile at `x` down the block, which is always whole. */
INLINE void march(const Block *block, const Run *run, int x, int rows, const Mask *mask,
                  global Floats *carry) {
    Filtered filtered;
    filtered.carried = carry;
#pragma unroll
    for (int r = 0; r < BLOCK_ROWS; r++) {
        prefetch_next(block, x, r);
#pragma unroll
        for (int i = 0; i < TILE_VECTORS; i++)
            filtered.fresh[r][i] = filter_vector(run->sources[r] + (x - run->x), i, mask);
        Floats sums[TILE_VECTORS];
        sum_column(sums, &filtered, r, mask);
        store_vectors(sums, block->results[r] + x);
        /* The block is at least LAG rows tall, so this place in the carry has had its last use. */
        const int place = r + LAG - BLOCK_ROWS;
#pragma unroll
        for (int i = 0; i < TILE_VECTORS; i++)
            if (place >= 0)
                carry[place * TILE_VECTORS + i] = filtered.fresh[r][i];
    }
}
