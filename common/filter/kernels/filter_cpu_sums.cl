/* The CPU shape's arithmetic. Both passes keep CHUNK_VECTORS sums in registers, and use each loaded
 * vector for several of them, as a core does two multiply-adds in the time of one unaligned load.
 */
#include "filter_cpu_memory.cl"

/* A separable filter's tile has the column for its mask. */
#define TILE_MASK_WIDTH (SEPARABLE ? 1 : MASK_WIDTH)
#define WINDOW_ROWS (MASK_HEIGHT + TILE_ROWS - 1)

typedef Floats Tile[TILE_ROWS][TILE_VECTORS];

/* A chunk on its way into the ring. */
typedef struct {
    global const Value *source;
    global Floats *target;
} Chunk;

/* Converts part `part` of `parts`. */
INLINE void convert_chunk(Chunk chunk, int part, int parts) {
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        if (i * parts / CHUNK_VECTORS == part)
            chunk.target[i] = load_values(chunk.source + i * LANES);
}

/* The registers are all spoken for, so the work must be done in the order written. Compilers
 * otherwise start loads early, and spill. */
INLINE void add_product(Floats *sum, Floats weight, Floats value) {
    Floats result = weight * value + *sum;
#ifdef X86
    __asm__ volatile("" : "+v"(result));
#endif
    *sum = result;
}

/* Row `row` of the window meets row `row - r` of the mask in the tile's row `r`. `weights` holds
 * those of the last call, and moves on by one. */
INLINE void add_window_row(Tile sums, Floats weights[TILE_ROWS], global const float *values,
                           Weights column, int row, bool meets_all) {
#pragma unroll
    for (int r = TILE_ROWS - 1; r > 0; r--)
        weights[r] = weights[r - 1];
    if (meets_all || row < MASK_HEIGHT)
        weights[0] = column[row * TILE_MASK_WIDTH];
#pragma unroll
    for (int i = 0; i < TILE_VECTORS; i++) {
        Floats value = load_floats(values + i * LANES);
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++)
            if (meets_all || (row - r >= 0 && row - r < MASK_HEIGHT))
                add_product(&sums[r][i], weights[r], value);
    }
}

#define SMALL_MASK (TILE_MASK_WIDTH * MASK_HEIGHT <= 31)

/* `window` points at the left end of each row under the tile, less `x`. */
INLINE void sum_tile(Tile sums, global const float *const *window, int x, Weights mask,
                     Chunk chunk) {
    /* Adding to -0 changes nothing, so the first multiply-add becomes a multiplication. */
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        sums[i / TILE_VECTORS][i % TILE_VECTORS] = -0.0f;
    Floats weights[TILE_ROWS] = {0.0f};
#if SMALL_MASK
#pragma unroll
    for (int u = 0; u < TILE_MASK_WIDTH; u++)
#pragma unroll
        for (int row = 0; row < WINDOW_ROWS; row++) {
            add_window_row(sums, weights, window[row] + x + u * CHANNELS, mask + u, row, false);
            convert_chunk(chunk, u * WINDOW_ROWS + row, TILE_MASK_WIDTH * WINDOW_ROWS);
        }
#else
    convert_chunk(chunk, 0, 1);
#pragma unroll 1
    for (int u = 0; u < TILE_MASK_WIDTH; u++, x += CHANNELS) {
#pragma unroll
        for (int row = 0; row < TILE_ROWS - 1; row++)
            add_window_row(sums, weights, window[row] + x, mask + u, row, false);
#if MASK_HEIGHT <= 17
#pragma unroll
#else
#pragma unroll TILE_ROWS
#endif
        for (int row = TILE_ROWS - 1; row < MASK_HEIGHT; row++)
            add_window_row(sums, weights, window[row] + x, mask + u, row, true);
#pragma unroll
        for (int row = MASK_HEIGHT; row < WINDOW_ROWS; row++)
            if (row >= TILE_ROWS - 1)
                add_window_row(sums, weights, window[row] + x, mask + u, row, false);
    }
#endif
}

/* Along a row, taps that are PERIOD apart read the same vectors, SHIFT vectors further on. The row
 * pass takes SHARERS such taps at a time. */
#define SHIFT (CHANNELS == 3 ? 3 : 1)
#define PERIOD (LANES * SHIFT / CHANNELS)
#define SHARERS 3
#define GROUP_TAPS (SHARERS * PERIOD)

/* Adds those of the taps 0, PERIOD, 2 * PERIOD... that are below `taps`. */
INLINE void add_sharers(Floats sums[CHUNK_VECTORS], global const float *values, Weights row,
                        int taps) {
    Floats weights[SHARERS];
#pragma unroll
    for (int sharer = 0; sharer < SHARERS; sharer++)
        weights[sharer] = sharer * PERIOD < taps ? row[sharer * PERIOD] : 0.0f;
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS + (SHARERS - 1) * SHIFT; i++) {
        Floats value = load_floats(values + i * LANES);
#pragma unroll
        for (int sharer = 0; sharer < SHARERS; sharer++) {
            int sum = i - sharer * SHIFT;
            if (sharer * PERIOD < taps && sum >= 0 && sum < CHUNK_VECTORS)
                add_product(&sums[sum], weights[sharer], value);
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
