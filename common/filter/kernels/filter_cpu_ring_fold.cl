/* A separable filter's column, where it is its own mirror image. The two rows under equal weights
 * are added first, so half the multiply-adds become additions, which many cores do beside them.
 *
 * Weight `v` takes two runs of TILE_ROWS rows, each held in registers: `upper` from row `v` on, and
 * `lower` from row `MASK_HEIGHT - 1 - v` on. They slide towards each other, and meet in the middle.
 *
 * SYMMETRY  1 where opposite weights are equal, -1 where they cancel, and 0 for no folding */
#include "filter_cpu_ring_chunks.cl"

#define PAIRS (MASK_HEIGHT / 2)

/* The sum of two rows must not overflow where neither does, so the row pass gives half its result
 * and the column makes that good. */
INLINE void scale_for_folding(Weights weights, float scaled[MASK_WIDTH + MASK_HEIGHT]) {
    for (int tap = 0; tap < MASK_WIDTH + MASK_HEIGHT; tap++)
        scaled[tap] = weights[tap] * (tap < MASK_WIDTH ? 0.5f : 2.0f);
}

/* The sums of vector `i` in each row of a tile. It moves its share of the chunk meanwhile. */
INLINE void fold_column(Floats sums[TILE_ROWS], global const float *const *window, int x, int i,
                        RingWeights column, Chunk chunk) {
    Floats upper[TILE_ROWS], lower[TILE_ROWS];
    x += i * LANES;
#pragma unroll
    for (int r = 0; r < TILE_ROWS; r++) {
        sums[r] = -0.0f;
        upper[r] = load_floats(window[r] + x);
        lower[r] = load_floats(window[MASK_HEIGHT - 1 + r] + x);
    }
#if MASK_HEIGHT <= 31
#pragma unroll
#else
#pragma unroll TILE_ROWS
#endif
    for (int v = 0; v < PAIRS; v++) {
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++)
            sums[r] += column[v] * (SYMMETRY > 0 ? upper[r] + lower[r] : upper[r] - lower[r]);
#pragma unroll
        for (int r = 1; r < TILE_ROWS; r++) {
            upper[r - 1] = upper[r];
            lower[TILE_ROWS - r] = lower[TILE_ROWS - r - 1];
        }
        upper[TILE_ROWS - 1] = load_floats(window[v + TILE_ROWS] + x);
        lower[0] = *(global const Floats *)(window[MASK_HEIGHT - 2 - v] + x);
    }
#pragma unroll
    for (int r = 0; r < TILE_ROWS; r++) {
        if (MASK_HEIGHT % 2)
            sums[r] += column[PAIRS] * upper[r];
        move_vector(chunk, i * TILE_ROWS + r);
    }
}

/* Computes and stores a tile, as store_tile does. Bytes wait until a row's can be packed together.
 * Unrolled, compilers mix the vectors' sums and run out of registers. */
INLINE void fold_tile(global const float *const *window, int x, RingWeights column, Chunk chunk,
                      global Result *results, int pitch, int rows) {
    Tile waiting;
#pragma unroll 1
    for (int i = 0; i < TILE_VECTORS; i++) {
        Floats sums[TILE_ROWS];
        fold_column(sums, window, x, i, column, chunk);
#pragma unroll
        for (int r = TILE_ROWS - 1; r >= 0; r--)
            if (OUT_TYPE == U8)
                waiting[r][i] = sums[r];
            else
                store_vector(sums[r], results + min(r, rows - 1) * pitch + i * LANES);
    }
    if (OUT_TYPE == U8)
        store_tile(waiting, results, pitch, rows);
}
