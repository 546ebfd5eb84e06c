/* The CPU shape of opencl_tuned. The output is cut into rectangular shares. A work-item takes one
 * at a time, and walks down it in strips that are narrow enough for its core's cache. A method's
 * file includes this one, and defines `filter_strip`.
 *
 * SEPARABLE      Whether the weights are a row and a column
 * LANES          Floats in a vector
 * TILE_VECTORS   Vectors across a tile: 1, 2 or 4
 * GRAIN_VALUES   Shares begin at multiples of this many values...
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

/* The same, where shares shrink steadily from twice the mean to almost nothing. */
INLINE int tapered_start(int total, int step, int shares, int index) {
    int steps = DIVIDE_UP(total, step), later = shares - index;
    return min((steps - steps * later / shares * later / shares) * step, total);
}

/* Shares are numbered by rows. The grid has a work-item for each. */
INLINE Strip find_share(Band band, int number, bool tapers) {
    const int across = get_global_size(0), down = get_global_size(1);
    int x[2], y[2];
    for (int end = 0; end < 2; end++) {
        int i = number % across + end, j = number / across + end;
        x[end] = share_start(output_values(band), GRAIN_VALUES, across, i);
        y[end] = tapers ? tapered_start(band.rows, GRAIN_ROWS, down, j)
                        : share_start(band.rows, GRAIN_ROWS, down, j);
    }
    return (Strip){x[0], x[1] - x[0], y[0], y[1] - y[0]};
}

INLINE void filter_share(INPUT input, Weights weights, global Result *output, Band band,
                         Strip share, global float *scratch) {
    const int strips = share.rows > 0 ? DIVIDE_UP(share.values, STRIP) : 0;
    for (int index = 0; index < strips; index++) {
        int left = share_start(share.values, STRIP_GRAIN, strips, index);
        int right = share_start(share.values, STRIP_GRAIN, strips, index + 1);
        Strip strip = {share.x + left, right - left, share.y, share.rows};
        filter_strip(input, weights, output, band, strip, scratch);
    }
}

/* Work-items draw shares by ticket, so a core that is slow or wakes late does fewer. Left to
 * itself, PoCL would give each core its full part at once. Each draws twice, so half the tickets
 * are blank, and the last starts the count again for the next launch. If each drew until none was
 * left, one would do everything in a simulator, which could then find no races.
 *
 * The hint stops Intel's compiler from vectorising across work-items. That gains nothing in groups
 * of one, and takes many times as long to build. */
kernel __attribute__((vec_type_hint(Floats))) void
filter_cpu(INPUT input, Weights weights, global Result *restrict output, BAND_PARAMETERS,
           global float *restrict scratch, volatile global int *tickets, int tapers) {
    const Band band = BAND;
    const int shares = get_global_size(0) * get_global_size(1);
    scratch += (get_global_id(1) * get_global_size(0) + get_global_id(0)) * SCRATCH_FLOATS;

#pragma unroll 1
    for (int draw = 0; draw < 2; draw++) {
        int ticket = atomic_inc(tickets);
        if (ticket < shares)
            filter_share(input, weights, output, band, find_share(band, ticket, tapers), scratch);
        else if (ticket == 2 * shares - 1)
            atomic_xchg(tickets, 0);
    }
    if (STREAM)
        END_STREAMING();
}
