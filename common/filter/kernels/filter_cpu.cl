/* The CPU shape of opencl_tuned. A work-item has a rectangle of the output, and walks down it in
 * strips that are narrow enough for its core's cache. A method's file includes this one, and
 * defines `filter_strip`.
 *
 * SEPARABLE      Whether the weights are a row and a column
 * LANES          Floats in a vector
 * TILE_VECTORS   Vectors across a tile: 1, 2 or 4
 * GRAIN_VALUES   Rectangles begin at multiples of this many values...
 * GRAIN_ROWS     ...and rows
 * STRIP          The most values across a strip...
 * STRIP_GRAIN    ...and what all but the last are a multiple of
 * SCRATCH_FLOATS The size of a work-item's own memory
 * STREAM         Whether results bypass the cache
 * FETCH_RESULTS  Whether their lines are prefetched instead
 * LARGE_SUMS     Whether a sum might not fit in an int */
#include "filter_cpu_memory.cl"
#include "multiples.cl"

#define REACH ((MASK_WIDTH - 1) * CHANNELS)
#define LEFT_VALUES (LEFT * CHANNELS)
#define RIGHT_VALUES (REACH - LEFT_VALUES)

/* For an array that is sure to stay in memory. It makes the compiler align its stack, where else
 * each spilt vector straddles two cache lines, and reading it back stalls. */
#define ALIGNS_STACK __attribute__((aligned(64)))

/* The two values under opposite weights, as one. */
#define FOLDED(first, last, symmetry) ((symmetry) > 0 ? (first) + (last) : (first) - (last))

/* Fails to compile if the host has given too little. */
#define NEEDS_SCRATCH(floats) typedef char scratch_suffices[(floats) <= SCRATCH_FLOATS ? 1 : -1]

typedef struct {
    int x, values; /* Along the output's rows. */
    int y, rows;   /* Within the band. */
} Strip;

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch);

/* Where share `index` of `shares` begins, when `total` is dealt out in multiples of `step`. */
INLINE int share_start(int total, int step, int shares, int index) {
    int steps = DIVIDE_UP(total, step);
    return min((steps / shares * index + min(steps % shares, index)) * step, total);
}

/* The hint stops Intel's compiler from vectorising across work-items. That gains nothing in groups
 * of one, and takes many times as long to build. */
kernel __attribute__((vec_type_hint(Floats))) void filter_cpu(INPUT input, Weights weights,
                                                              global Result *restrict output,
                                                              BAND_PARAMETERS,
                                                              global float *restrict scratch) {
    const Band band = BAND;
    int across = get_global_size(0), down = get_global_size(1);
    int i = get_global_id(0), j = get_global_id(1);
    scratch += (j * across + i) * SCRATCH_FLOATS;

    int left = share_start(output_values(band), GRAIN_VALUES, across, i);
    int values = share_start(output_values(band), GRAIN_VALUES, across, i + 1) - left;
    Strip strip = {.y = share_start(rows, GRAIN_ROWS, down, j)};
    strip.rows = share_start(rows, GRAIN_ROWS, down, j + 1) - strip.y;
    int strips = DIVIDE_UP(values, STRIP);
    for (int index = 0; index < strips; index++) {
        strip.x = left + share_start(values, STRIP_GRAIN, strips, index);
        strip.values = left + share_start(values, STRIP_GRAIN, strips, index + 1) - strip.x;
        filter_strip(input, weights, output, band, strip, scratch);
    }
    if (STREAM)
        END_STREAMING();
}
