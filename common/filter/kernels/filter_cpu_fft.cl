/* The method `fft`, for large masks. filter_fft.cl says how it keeps the bound.
 *
 * YIELD_VALUES  The results that a patch gives in a row...
 * YIELD_ROWS    ...and in a column; both are whole tiles
 * FLOATS_PITCH  Floats from one row of a pair of patches to the next */
#define IN_PLACE 0
#include "filter_cpu_fft_plane.cl"
#include "filter_cpu_stage.cl"
#include "filter_cpu_tile.cl"

#define TAPS (MASK_WIDTH * MASK_HEIGHT)
#define PAIR_VALUES (YIELD_VALUES + SIDE_VALUES)

/* Returns the mask's 2-norm. */
INLINE double find_spectrum(global Work *work, const double2 *roots, Weights weights) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < PAIR_VALUES; x++)
            work->patches[y][x] = 0;
    double squares = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        work->patches[tap / MASK_WIDTH][tap % MASK_WIDTH * CHANNELS] = weights[tap];
        squares += (double)weights[tap] * weights[tap];
    }
    fill_plane(work, roots);
    for (int row = 0; row < PLANE_ROWS; row++)
        transform_row(work, roots, row, 0, true);
    return sqrt(squares);
}

/* Fills the patches under `part`, with zeros where it does not reach. */
INLINE void read_patches(INPUT input, Band band, Strip part, global Work *work) {
    int from = part.x - LEFT_VALUES, values = part.values + REACH;
    for (int y = 0; y < SIDE; y++) {
        int filled = y < part.rows + MASK_HEIGHT - 1 ? values : 0;
        int row = window_row(band, part.y + y);
        if (filled > 0)
            stage_span(input, band, row, from, from + values, work->patches[y]);
        for (int x = filled; x < PAIR_VALUES; x += LANES)
            store_floats((Floats)0, work->patches[y] + x);
    }
}

/* Share `share` of `shares` of what the next pair of patches adds. */
INLINE void prefetch_patches(INPUT input, Band band, Strip part, int share, int shares) {
    for (int y = share; y < SIDE; y += shares) {
        int end = window_row(band, part.y + y) * input_values(band) + part.x + part.values;
        for (int x = 0; x < 2 * YIELD_VALUES; x += LINE_VALUES)
            prefetch_line(input + end + RIGHT_VALUES + LINE_VALUES - 1 + x);
    }
}

/* Takes a tile from the results, and says whether it can be kept. */
INLINE bool take_tile(Tile sums, global const Work *work, int x, int y, float least) {
    Words trusted = -1;
#pragma unroll
    for (int i = 0; i < TILE_ROWS * TILE_VECTORS; i++) {
        int r = i / TILE_VECTORS, v = i % TILE_VECTORS;
        sums[r][v] = *(global const Floats *)(work->results[y + r] + x + v * LANES);
        trusted &= (sums[r][v] >= least) | (sums[r][v] <= -least);
    }
    return all(trusted);
}

INLINE void sum_directly(Tile sums, global const Work *work, int x, int y, Weights weights) {
    global const float *window[WINDOW_ROWS];
    for (int row = 0; row < WINDOW_ROWS; row++)
        window[row] = work->patches[y + row];
    clear_tile(sums);
#pragma unroll 1
    for (int u = 0; u < MASK_WIDTH; u++)
        add_mask_column(sums, window, x + u * CHANNELS, weights + u);
}

INLINE void write_part(global Result *output, Band band, Strip part, global const Work *work,
                       Weights weights, float least) {
    for (int y = 0; y < part.rows; y += TILE_ROWS)
        for (int x = 0; x < part.values; x += TILE_VALUES) {
            Tile sums;
            if (!take_tile(sums, work, x, y, least))
                sum_directly(sums, work, x, y, weights);
            store_tile(sums, output + (part.y + y) * band.pitch + part.x + x, band.pitch,
                       part.rows - y);
        }
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch) {
    global Work *work = (global Work *)scratch;
    double2 roots[SIDE];
    find_roots(roots);
    double norm = find_spectrum(work, roots, weights);
    for (int y = 0; y < strip.rows; y += YIELD_ROWS)
        for (int x = 0; x < strip.values; x += 2 * YIELD_VALUES) {
            Strip part = {strip.x + x, min(strip.values - x, 2 * YIELD_VALUES), strip.y + y,
                          min(strip.rows - y, YIELD_ROWS)};
            read_patches(input, band, part, work);
            float least = least_trusted(fill_plane(work, roots) * norm);
            for (int line = 0; line < PLANE_ROWS * CHANNELS; line++) {
                transform_row(work, roots, line / CHANNELS, line % CHANNELS, false);
                prefetch_patches(input, band, part, line, PLANE_ROWS * CHANNELS);
            }
            for (int column = 0; column < YIELD_VALUES; column += DOUBLES)
                restore_columns(work, roots, column);
            write_part(output, band, part, work, weights, least);
        }
}
