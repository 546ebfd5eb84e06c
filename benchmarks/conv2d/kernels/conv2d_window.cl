#include "filter.cl"

/* The definition: the sum for value `x` of the band's row `y`. */
float sum_window(INPUT input, Weights mask, Band band, int y, int x) {
    Sum sum = 0;
    for (int v = 0; v < MASK_HEIGHT; v++) {
        int row = window_row(band, y + v);
        for (int u = 0; u < MASK_WIDTH; u++) {
            Sum value = read_tap(input, band, row, x + u * CHANNELS);
            sum += (Sum)mask[v * MASK_WIDTH + u] * value;
        }
    }
    return sum;
}
