/* The CPU shape's arithmetic. Both passes keep CHUNK_VECTORS sums in registers, and use each loaded
 * vector for several of them, as a core does two multiply-adds in the time of one unaligned load.
 */
#include "filter_cpu_memory.cl"

/* A separable filter's tile has the column for its mask. */
#define TILE_MASK_WIDTH (SEPARABLE ? 1 : MASK_WIDTH)
#define WINDOW_ROWS (MASK_HEIGHT + TILE_ROWS - 1)

typedef Floats Tile[TILE_ROWS][TILE_VECTORS];

/* Row `row` of the window meets row `row - r` of the mask in the tile's row `r`. */
INLINE void add_window_row(Tile sums, global const float *values, Weights column, int row,
                           bool meets_all) {
#pragma unroll
    for (int i = 0; i < TILE_VECTORS; i++) {
        Floats value = load_floats(values + i * LANES);
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++)
            if (meets_all || (row - r >= 0 && row - r < MASK_HEIGHT))
                sums[r][i] += column[(row - r) * TILE_MASK_WIDTH] * value;
    }
}

INLINE void add_mask_column(Tile sums, global const float *const *window, int x, Weights column) {
#pragma unroll
    for (int row = 0; row < TILE_ROWS - 1; row++)
        add_window_row(sums, window[row] + x, column, row, false);
#if MASK_HEIGHT <= 63
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int row = TILE_ROWS - 1; row < MASK_HEIGHT; row++)
        add_window_row(sums, window[row] + x, column, row, true);
#pragma unroll
    for (int row = MASK_HEIGHT; row < WINDOW_ROWS; row++)
        if (row >= TILE_ROWS - 1)
            add_window_row(sums, window[row] + x, column, row, false);
}

/* `window` points at the left end of each row under the tile, less `x`. */
INLINE void sum_tile(Tile sums, global const float *const *window, int x, Weights mask) {
    /* Adding to -0 changes nothing, so the first multiply-add becomes a multiplication. */
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        sums[i / TILE_VECTORS][i % TILE_VECTORS] = -0.0f;
#if TILE_MASK_WIDTH * MASK_HEIGHT <= 25
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int u = 0; u < TILE_MASK_WIDTH; u++)
        add_mask_column(sums, window, x + u * CHANNELS, mask + u);
}

/* Along a row, taps that are PERIOD apart read the same vectors, SHIFT vectors further on. The row
 * pass takes SHARERS such taps at a time. */
#define SHIFT (CHANNELS == 3 ? 3 : 1)
#define PERIOD (LANES * SHIFT / CHANNELS)
#define SHARERS (MASK_WIDTH > 3 * PERIOD && MASK_WIDTH <= 4 * PERIOD ? 2 : 3)
#define GROUP_TAPS (SHARERS * PERIOD)

/* Keeps the compiler from seeing that an earlier load read the same place, and from holding that
 * vector meanwhile in a register that it does not have. */
INLINE global const float *hide(global const float *pointer) {
#ifdef X86
    __asm__ volatile("" : "+r"(pointer));
#endif
    return pointer;
}

/* Adds those of the taps 0, PERIOD, 2 * PERIOD... that are below `taps`. */
INLINE void add_sharers(Floats sums[CHUNK_VECTORS], global const float *values, Weights weights,
                        int taps) {
    values = hide(values);
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS + (SHARERS - 1) * SHIFT; i++) {
#pragma unroll
        for (int sharer = 0; sharer < SHARERS; sharer++) {
            int sum = i - sharer * SHIFT;
            if (sharer * PERIOD < taps && sum >= 0 && sum < CHUNK_VECTORS)
                sums[sum] += weights[sharer * PERIOD] * load_floats(values + i * LANES);
        }
    }
}

/* A separable filter's row pass, for one chunk. */
INLINE void filter_chunk(global const float *values, Weights row, global Floats *filtered) {
    Floats sums[CHUNK_VECTORS];
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        sums[i] = -0.0f;
    const int grouped = MASK_WIDTH - MASK_WIDTH % GROUP_TAPS;
#pragma unroll 1
    for (int group = 0; group < grouped; group += GROUP_TAPS)
#pragma unroll
        for (int phase = 0; phase < PERIOD; phase++)
            add_sharers(sums, values + (group + phase) * CHANNELS, row + group + phase, GROUP_TAPS);
#pragma unroll
    for (int u = grouped; u < grouped + PERIOD; u++)
        add_sharers(sums, values + u * CHANNELS, row + u, MASK_WIDTH - u);
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        filtered[i] = sums[i];
}
