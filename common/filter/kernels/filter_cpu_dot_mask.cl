/* The weights of `dot`, as whole numbers, and how far those can move a sum.
 *
 * SHIFT  The bits that they have after the point; 8 or more */
#include "filter_cpu.cl"

/* Two rows of results need this many pairs of the image's rows. */
#define PAIRS (MASK_HEIGHT / 2 + 1)
#define ROW_VECTORS ((MASK_WIDTH + LANES - 1) / LANES)

typedef struct {
    Floats exact[MASK_HEIGHT][ROW_VECTORS]; /* Padded with zeros. */
    /* Two weights in each word, for the upper row of results and for the lower.
     * filter_cpu_dot_tile.cl has the picture. */
    int pairs[PAIRS][MASK_WIDTH][2], ends[MASK_WIDTH][2];
    /* A sum that begins at `start` ends at or above the true one plus a half. It is in doubt if
     * `doubtful`, less the first byte after its point, is 128 or more. All four bytes have that. */
    int start, doubtful;
} Mask;

INLINE int whole_weight(Weights weights, int v, int u) {
    return v < 0 || v >= MASK_HEIGHT ? 0 : (int)rint(weights[v * MASK_WIDTH + u] * (1 << SHIFT));
}

INLINE int pair_of(int low, int high) {
    return (low & 0xffff) | high << 16;
}

INLINE void pair_column(global Mask *mask, Weights weights, int u) {
#define WEIGHT(v) whole_weight(weights, v, u)
#pragma unroll 1
    for (int pair = 0; pair < PAIRS; pair++)
        for (int r = 0; r < 2; r++)
            mask->pairs[pair][u][r] = pair_of(WEIGHT(2 * pair - r), WEIGHT(2 * pair - r + 1));
    const int first = WEIGHT(0), last = WEIGHT(MASK_HEIGHT - 1);
    mask->ends[u][1] = pair_of(last, first);
    if (MASK_HEIGHT % 2) {
        mask->pairs[0][u][0] = pair_of(first, WEIGHT(1) - first);
        mask->pairs[PAIRS - 1][u][1] = pair_of(WEIGHT(MASK_HEIGHT - 2) - last, last);
    }
}

/* Finds how much too low, and how much too high, a sum of pixels under 256 can come out. */
INLINE void bound_errors(global Mask *mask, Weights weights) {
    const int carries = MASK_WIDTH * MASK_HEIGHT; /* From add_in_turn. */
    int too_low = 0, too_high = carries;
#pragma unroll 1
    for (int tap = 0; tap < MASK_WIDTH * MASK_HEIGHT; tap++) {
        float lost = weights[tap] * (1 << SHIFT) - whole_weight(weights + tap, 0, 0);
        too_low += (int)ceil(256 * max(lost, 0.0f));
        too_high += (int)ceil(256 * max(-lost, 0.0f));
    }
    mask->start = (1 << (SHIFT - 1)) + too_low;
    mask->doubtful = (128u + ((too_low + too_high) >> (SHIFT - 8))) * 0x01010101;
}

INLINE void round_weights(global Mask *mask, Weights weights) {
#pragma unroll 1
    for (int v = 0; v < MASK_HEIGHT; v++)
        for (int u = 0; u < ROW_VECTORS * LANES; u++)
            ((global float *)mask->exact[v])[u] = u < MASK_WIDTH ? weights[v * MASK_WIDTH + u] : 0;
#pragma unroll 1
    for (int u = 0; u < MASK_WIDTH; u++)
        pair_column(mask, weights, u);
    bound_errors(mask, weights);
}
