/* One work-item for each output value. INPUT is a buffer or an image, as the version has it. */
#include "conv2d_window.cl"

kernel void conv2d(INPUT input, Weights mask, global Result *output, BAND_PARAMETERS) {
    const Band band = BAND;
    int x = get_global_id(0), y = get_global_id(1);
    if (x < output_values(band) && y < rows)
        store_result(sum_window(input, mask, band, y, x), output + y * pitch + x);
}
