/* The ring's column pass for a symmetric filter. The values under opposite weights are added first,
 * so half the multiply-adds become additions.
 *
 * COLUMN_SYMMETRY  As ROW_SYMMETRY */
#include "filter_cpu_ring_chunks.cl"

/* Else compilers work out every row's address ahead of each tile, and spill them. */
typedef global const float *const volatile *Window;
#define PAIRS (MASK_HEIGHT / 2)

/* The sums of vector `i` in each row of a tile. It moves its share of the chunk meanwhile.
 *
 * Weight `v` takes two runs of TILE_ROWS rows, both in registers: `upper` from row `v` on, and
 * `lower` from row `MASK_HEIGHT - 1 - v` on. They slide towards each other, and meet in the middle.
 */
INLINE void fold_column(Floats sums[TILE_ROWS], Window window, int x, int i, RingWeights column,
                        Chunk chunk) {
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
            sums[r] += column[v] * FOLDED(upper[r], lower[r], COLUMN_SYMMETRY);
#pragma unroll
        for (int r = 1; r < TILE_ROWS; r++) {
            upper[r - 1] = upper[r];
            lower[TILE_ROWS - r] = lower[TILE_ROWS - r - 1];
        }
        upper[TILE_ROWS - 1] = load_floats(window[v + TILE_ROWS] + x);
        /* Not volatile, so that the last one, which is unused, goes. */
        lower[0] = read_floats(window[MASK_HEIGHT - 2 - v] + x);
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
INLINE void fold_tile(Window window, int x, RingWeights column, Chunk chunk, global Result *results,
                      int pitch, int rows) {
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
