/* Separable filters too long for local memory, in two passes. filter_tile applies the row and the
 * border, so filter_columns only has to run down its floats. */
#include "tuned_gpu_tile.cl"

#define COLUMN_SPACE global
#define COLUMN_CHUNK 16
#include "tuned_gpu_columns.cl"

kernel void filter_columns(global const float4 *restrict lines, Weights weights,
                           global Result *restrict output, BAND_PARAMETERS MASK_PARAMETER) {
    const Band band = BAND;
    const int x = get_global_id(0) * 4, y = get_global_id(1) * DEPTH;
    filter_column(lines + (y * pitch + x) / 4, pitch / 4, TAPS + MASK_WIDTH, output, band, x, y);
}
