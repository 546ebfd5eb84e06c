/* A separable filter's row pass, for a row that is short or folded.
 *
 * With AVX-512 most loads straddle two cache lines, so only the even taps read vectors of their
 * own. An odd tap reads those of the next tap. That makes the odd taps' sum a pixel early, and one
 * shuffle puts it right:
 *
 *     even taps' sum       | 0  1  2  3 | 4  5  6  7 |
 *     odd taps' sum     0  | 1  2  3  4 | 5  6  7  8 |     The last pixel is carried over. */
#include "filter_cpu_ring_chunks.cl"
#include "filter_cpu_row.cl"

INLINE Floats read_vector(global const Source *values, int i, int u) {
    return read_shifted(values + i * LANES, u * CHANNELS);
}

/* ODD_EARLY    whether the odd taps are summed early; in an even row, the last has no next tap
 * first_carry  what the vector before a row's first would carry over: the first pixel's odd
 *              taps' sum, rotated into the last lanes
 * set_back     the odd taps' sum for the same pixels as the even taps' */
#if defined(STRADDLE) && MASK_WIDTH % 2
#define ODD_EARLY 1

INLINE Floats first_carry(global const Source *values, RingWeights row) {
    Floats sum = -0.0f;
#pragma unroll
    for (int u = 1; u < MASK_WIDTH; u += 2)
        sum += row[u] * read_source(values + u * CHANNELS);
    return STRADDLE(sum, sum, CHANNELS);
}

#define set_back(carry, sum) STRADDLE(carry, sum, LANES - CHANNELS)
#else
#define ODD_EARLY 0
#define first_carry(values, row) (Floats)0.0f
#define set_back(carry, sum) (sum)
#endif

/* Whether to use this pass. Past 21 weights, the long row's way of sharing vectors is faster. */
#define SHORT_ROW (SEPARABLE && (ROW_SYMMETRY || (ODD_EARLY && MASK_WIDTH <= 21)))

/* It stops soon after `count` values. `filtered` may overlap the start of `values`. */
INLINE void filter_short_row(global const Source *values, int count, RingWeights row, Floats *carry,
                             global Floats *filtered) {
#pragma unroll 1
    for (int first = 0; first * LANES < min(count, CHUNK_VALUES); first += TILE_VECTORS) {
        Floats sums[2][TILE_VECTORS];
#pragma unroll
        for (int i = 0; i < TILE_VECTORS; i++)
            sums[0][i] = sums[1][i] = -0.0f;
#pragma unroll
        for (int u = 0; u < ROW_WEIGHTS; u++) {
            const int early = ODD_EARLY && u % 2;
#pragma unroll
            for (int i = 0; i < TILE_VECTORS; i++)
                sums[early][i] += row[u] * read_folded(values, first + i, u, early);
        }
#pragma unroll
        for (int i = 0; i < TILE_VECTORS; i++) {
            filtered[first + i] = sums[0][i] + set_back(*carry, sums[1][i]);
            *carry = sums[1][i];
        }
    }
}
