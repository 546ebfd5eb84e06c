/* The method of AMD's SimpleConvolution sample: each pass filters along its input's rows and writes
 * its result transposed, so that the second pass runs along the image's columns and turns it back.
 * There is one work-item for each value. INPUT is a buffer or an image, as the version has it. */
#include "filter.cl"

kernel void filter_rows(INPUT input, Weights weights, global float *transposed, BAND_PARAMETERS) {
    const Band band = BAND;
    int x = get_global_id(0), row = get_global_id(1);
    if (x >= output_values(band) || row >= slice_rows)
        return;

    Sum sum = 0;
    for (int u = 0; u < MASK_WIDTH; u++)
        sum += (Sum)weights[u] * (Sum)read_tap(input, band, row, x + u * CHANNELS);
    transposed[x * slice_rows + row] = sum;
}

kernel void filter_columns(global const float *transposed, Weights weights, global Result *output,
                           BAND_PARAMETERS) {
    const Band band = BAND;
    int y = get_global_id(0), x = get_global_id(1);
    if (x >= output_values(band) || y >= rows)
        return;

    Sum sum = 0;
    for (int v = 0; v < MASK_HEIGHT; v++) {
        int row = window_row(band, y + v);
        if (row >= 0)
            sum += (Sum)weights[MASK_WIDTH + v] * (Sum)transposed[x * slice_rows + row];
    }
    store_result(sum, output + y * pitch + x);
}
