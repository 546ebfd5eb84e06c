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

/* A row pass can read floats where they are in the image, but for those near its edges. */
#if SEPARABLE && TYPE == F32
#define NEEDS_CONVERSION 0
#else
#define NEEDS_CONVERSION 1
#endif

/* Converts part `part` of `parts`. */
INLINE void convert_chunk(Chunk chunk, int part, int parts) {
#if NEEDS_CONVERSION
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        if (i * parts / CHUNK_VECTORS == part)
            chunk.target[i] = load_values(chunk.source + i * LANES);
#endif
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
                sums[r][i] += weights[r] * value;
    }
}

/* Larger masks gain nothing from being unrolled, and take long to compile. */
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
#if MASK_HEIGHT <= 9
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

/* Adds a tap and the `sharers - 1` that share its vectors. Each round adds once to every sum, so
 * that no multiply-add waits for the one before. */
INLINE void add_sharers(Floats sums[CHUNK_VECTORS], global const float *values, Weights weights,
                        int sharers) {
#pragma unroll
    for (int round = 0; round < SHARERS; round++)
#pragma unroll
        for (int i = 0; i < CHUNK_VECTORS + (SHARERS - 1) * SHIFT; i++) {
            if (round >= sharers || i >= CHUNK_VECTORS + (sharers - 1) * SHIFT ||
                i / SHIFT % sharers != round)
                continue;
            Floats value = load_floats(values + i * LANES);
#pragma unroll
            for (int sharer = 0; sharer < SHARERS; sharer++) {
                int sum = i - sharer * SHIFT;
                if (sharer < sharers && sum >= 0 && sum < CHUNK_VECTORS)
                    sums[sum] += weights[sharer * PERIOD] * value;
            }
        }
}

INLINE void add_taps(Floats sums[CHUNK_VECTORS], global const float *values, Weights row, int first,
                     int end, int sharers) {
#if MASK_WIDTH <= 31
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int u = first; u < end; u++)
        add_sharers(sums, values + u * CHANNELS, row + u, sharers);
}

/* A separable filter's row pass, for one chunk. `filtered` may overlap the start of `values`. */
INLINE void filter_chunk(global const float *values, Weights row, global Floats *filtered) {
    Floats sums[CHUNK_VECTORS];
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        sums[i] = -0.0f;
    const int rest = MASK_WIDTH % GROUP_TAPS, last = MASK_WIDTH - rest;
    add_taps(sums, values, row, last, last + rest % PERIOD, rest / PERIOD + 1);
    add_taps(sums, values, row, last + rest % PERIOD, last + PERIOD, rest / PERIOD);
#pragma unroll 1
    for (int group = 0; group < last; group += GROUP_TAPS)
        add_taps(sums, values, row, group, group + PERIOD, SHARERS);
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        filtered[i] = sums[i];
}
