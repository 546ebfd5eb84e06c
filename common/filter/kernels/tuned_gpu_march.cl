/* Small masks on a GPU, in registers alone. Each item owns STRIDE columns and
 * marches down ROWS rows of them, reading each row of the image once:
 *
 *     row of the image  -> x mask row 0 -> sums[0]
 *                       -> x mask row 1  + sums[0] of the row before -> sums[1]
 *                       -> x mask row 2  + sums[1] of the row before -> a row of results
 *
 * A separable filter first reduces the image's row to STRIDE values, which each mask row only
 * scales. The march is unrolled whole, which drops the sums that no result needs. */
#define RUN (STRIDE + (MASK_WIDTH - 1) * CHANNELS)
#include "tuned_gpu_load.cl"
#include "tuned_gpu_store.cl"
#include "tuned_gpu_weights.cl"

#define STEPS (ROWS + MASK_HEIGHT - 1)
#define WARP 32

INLINE float add_taps(float sum, Taps taps, const float *values) {
    UNROLL for (int u = 0; u < MASK_WIDTH; u++) sum += taps[u] * values[u * CHANNELS];
    return sum;
}

INLINE void advance(float sums[MASK_HEIGHT][STRIDE], Taps taps, const float *values) {
    UNROLL for (int i = 0; i < STRIDE; i++) {
        const float line = SEPARABLE ? add_taps(0, taps, values + i) : 0;
        UNROLL for (int v = MASK_HEIGHT - 1; v >= 0; v--) {
            const float above = v ? sums[max(v - 1, 0)][i] : 0;
            sums[v][i] = SEPARABLE ? above + taps[MASK_WIDTH + v] * line
                                   : add_taps(above, taps + v * MASK_WIDTH, values + i);
        }
    }
}

INLINE void march(INPUT input, Taps taps, global Result *restrict output, Band band, bool inside,
                  int x, int y) {
    float sums[MASK_HEIGHT][STRIDE] = {{0}};
    UNROLL for (int step = 0; step < STEPS; step++) {
        float values[RUN];
        read_run(input, band, inside, x, y, step, values);
        advance(sums, taps, values);
        if (step >= MASK_HEIGHT - 1)
            store_run(sums[MASK_HEIGHT - 1], STRIDE,
                      output + (y + step - (MASK_HEIGHT - 1)) * band.pitch + x);
    }
}

/* The last march starts early rather than overhang, and a whole warp takes the same path. */
kernel void filter_march(INPUT input, Weights weights, global Result *restrict output,
                         BAND_PARAMETERS MASK_PARAMETER) {
    const Band band = BAND;
    const int x = get_global_id(0) * STRIDE, warp_x = x - x % (WARP * STRIDE);
    const int top = get_global_id(1) * ROWS, y = min(top, rows - ROWS);
    if (x >= output_values(band) || top >= rows)
        return;
    if (is_inside(band, warp_x, (WARP - 1) * STRIDE + RUN, y, STEPS))
        march(input, TAPS, output, band, true, x, y);
    else
        march(input, TAPS, output, band, false, x, y);
}
