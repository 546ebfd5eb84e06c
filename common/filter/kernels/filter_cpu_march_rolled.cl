/* `march` as a loop over a block's rows. It carries unfinished sums, which stay in registers. */

/* Each row of these moves down by one as it is added to. The last is complete. For a separable
 * filter, the first is the row pass's result. */
typedef Floats Sums[LAG + 1][TILE_VECTORS];

INLINE void add_row(Sums sums, global const Value *values, const Mask *mask) {
#pragma unroll
    for (int u = 0; u < (SEPARABLE ? 1 : MASK_WIDTH); u++) {
        Floats inputs[TILE_VECTORS];
#pragma unroll
        for (int i = 0; i < TILE_VECTORS; i++) {
            inputs[i] = SEPARABLE ? sums[0][i] : read_vector(values, i, u);
            if (SEPARABLE)
                sums[0][i] = filter_vector(values, i, mask);
        }
#pragma unroll
        for (int v = MASK_HEIGHT - 1; v >= 0; v--) {
            Floats weight =
                SEPARABLE ? column_weight(mask, v) : weight_at(mask, v * MASK_WIDTH + u);
            const int row = v + SEPARABLE;
#pragma unroll
            for (int i = 0; i < TILE_VECTORS; i++) {
                Floats before = u > 0 ? sums[row][i] : v > 0 ? sums[row - 1][i] : -0.0f;
                sums[row][i] = before + weight * inputs[i];
            }
        }
    }
}

/* The same, where all but the last row of `sums` hold the row pass's latest results instead. */
INLINE void fold_row(Sums sums, global const Value *values, const Mask *mask) {
    Floats sum = -0.0f;
#pragma unroll
    for (int v = COLUMN_WEIGHTS - 1; v >= 0; v--)
        sum += column_weight(mask, v) * column_term(sums[MASK_HEIGHT - 1 - v][0], sums[v][0], v);
#pragma unroll
    for (int v = MASK_HEIGHT - 1; v > 0; v--)
        sums[v][0] = sums[v - 1][0];
    sums[0][0] = filter_vector(values, 0, mask);
    sums[LAG][0] = sum;
}

/* Takes the tile at `x` down the block's first `rows` rows. */
INLINE void march(const Block *block, const Run *run, int x, int rows, const Mask *mask,
                  global Floats *carry) {
    Sums sums;
#pragma unroll
    for (int i = 0; i < CARRIED_VECTORS; i++)
        sums[i / TILE_VECTORS][i % TILE_VECTORS] = carry[i];
    int r = 0;
#pragma unroll 1
    do {
        prefetch_next(block, x, r);
        if (FOLDS_COLUMN)
            fold_row(sums, run->sources[r] + (x - run->x), mask);
        else
            add_row(sums, run->sources[r] + (x - run->x), mask);
        store_vectors(sums[LAG], block->results[r] + x);
    } while (++r < rows);
#pragma unroll
    for (int i = 0; i < CARRIED_VECTORS; i++)
        carry[i] = sums[i / TILE_VECTORS][i % TILE_VECTORS];
}
