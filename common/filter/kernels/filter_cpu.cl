/* The CPU shape of opencl_tuned. A work-item has a rectangle of the output, and walks down it in
 * strips. It keeps the rows under the mask in a ring that stays in its core's cache, as floats with
 * their border, so each value is converted once and the sums need no conditions.
 *
 *     image --convert--> [line --row pass-->] ring --mask or column--> tile --round--> output
 *
 *          ring  | . . . . . . . . . . . . . . . . |    The window: while a tile of TILE_ROWS rows
 *                | . . . . . . +-------+ . . . . . |    by four vectors moves along it...
 *                | . . . . . . | tile  | . . . . . |
 *                | . . . . . . +-------+ . . . . . |
 *                | . . . . . . . . . . . . . . . . |
 *                | chunk chunk chunk chunk         |    ...the next TILE_ROWS rows come in, a chunk
 *                |                                 |    for each tile.
 *
 * One loop does all the stages, each a little ahead of the next, so that memory and arithmetic are
 * busy at the same time. The part in brackets is for separable filters.
 *
 * LANES      Floats in a vector
 * TILE_ROWS  Rows in a tile
 * STRIP      The most values across a strip; a multiple of a chunk, which is a tile's area
 * STREAM     Whether results bypass the cache
 * AHEAD      How many rows ahead the image is prefetched; 0 for not at all */
#include "filter_cpu_sums.cl"

#define RING_ROWS (WINDOW_ROWS + TILE_ROWS)
#define LEFT_VALUES (LEFT * CHANNELS)
#define RIGHT_VALUES ((MASK_WIDTH - 1 - LEFT) * CHANNELS)
/* Room for the left border, such that what follows starts a cache line. */
#define MARGIN ((LEFT_VALUES + 15) / 16 * 16)

typedef struct {
    int x, values; /* Along the output's rows. */
    int y, rows;   /* Within the band. */
} Strip;

INLINE float border_value(INPUT input, Band band, int row, int x) {
    return read_tap(input, band, row, x + LEFT_VALUES);
}

/* Converts values `from` to `to` of a row, which may lie outside it. It may write a vector more. */
INLINE void convert_span(INPUT input, Band band, int row, int from, int to, global float *target) {
    int x = from;
#pragma clang loop vectorize(disable) unroll(disable)
    for (; x < 0; x++)
        target[x - from] = border_value(input, band, row, x);
#pragma clang loop vectorize(disable) unroll(disable)
    for (; x < to && x + LANES <= input_values(band); x += LANES) {
        Floats values = row < 0 ? 0.0f : load_values(input + row * input_values(band) + x);
        STORE_LANES(values, target + x - from);
    }
#pragma clang loop vectorize(disable) unroll(disable)
    for (; x < to; x++)
        target[x - from] = border_value(input, band, row, x);
}

INLINE void compute_tile(global const float *const *window, int x, Weights weights,
                         global Result *output, int pitch, int rows, Chunk chunk) {
    Tile sums;
    sum_tile(sums, window, x, weights + (SEPARABLE ? MASK_WIDTH : 0), chunk);
    /* Rows past the last one go to its place, before it does. With a condition instead, compilers
     * move each row's sums under it, and no loaded vector is shared. */
#pragma unroll
    for (int r = TILE_ROWS - 1; r >= 0; r--)
        store_tile_row(sums[r], output + min(r, rows - 1) * pitch + x);
}

INLINE global float *ring_row(global float *ring, int y) {
    return ring + (uint)(y + RING_ROWS) % RING_ROWS * RING_PITCH;
}

/* A separable filter's two lines follow the ring. */
INLINE global float *converted_row(global float *ring, int y) {
    return SEPARABLE ? ring + (RING_ROWS + (y & 1)) * RING_PITCH : ring_row(ring, y);
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *ring) {
    const int chunks = (strip.values + CHUNK_VALUES - 1) / CHUNK_VALUES;
    const int whole_chunks = min(chunks, (input_values(band) - strip.x) / CHUNK_VALUES);
    const int window_rows = strip.rows + MASK_HEIGHT - 1;
    /* The steps before row 0 only fill the ring. */
    const int lead = (WINDOW_ROWS + SEPARABLE + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS;

    for (int y = -lead; y < strip.rows; y += TILE_ROWS) {
        global const float *window[WINDOW_ROWS];
        for (int row = 0; row < WINDOW_ROWS; row++)
            window[row] = ring_row(ring, max(y, 0) + row) - (SEPARABLE ? 0 : LEFT_VALUES);
        global Result *results = output + (strip.y + max(y, 0)) * band.pitch + strip.x;
        int tile_x = 0, tiles_end = y < 0 ? 0 : strip.values;

        for (int newest = y + WINDOW_ROWS; newest < y + RING_ROWS; newest++) {
            int next = newest + SEPARABLE, row = window_row(band, strip.y + next);
            bool converts = next >= 0 && next < window_rows;
            bool filters = SEPARABLE && newest >= 0 && newest < window_rows;
            int converted = converts && row >= 0 ? whole_chunks * CHUNK_VALUES : 0;
            global const Value *source = input + max(row, 0) * input_values(band) + strip.x;
            global float *target = converted_row(ring, next);
            global const float *line = converted_row(ring, newest) - LEFT_VALUES;
            global float *filtered = ring_row(ring, newest);

            if (converts)
                convert_span(input, band, row, strip.x - LEFT_VALUES, strip.x,
                             target - LEFT_VALUES);
            for (int x = 0; x < strip.values; x += CHUNK_VALUES, tile_x += TILE_VALUES) {
                if (AHEAD)
                    prefetch_chunk(source + AHEAD * input_values(band) + x);
                Chunk chunk = {x < converted ? source + x : (global const Value *)(line + LEFT_VALUES), (global Floats *)(target + x)};
                if (filters)
                    filter_chunk(line + x, weights, (global Floats *)(filtered + x));
                if (tile_x < tiles_end)
                    compute_tile(window, tile_x, weights, results, band.pitch, strip.rows - y, chunk);
                else
                    convert_chunk(chunk, 0, 1);
            }
            if (converts)
                convert_span(input, band, row, strip.x + converted,
                             strip.x + strip.values + RIGHT_VALUES, target + converted);
        }
    }
}

/* Where share `index` of `shares` begins, when `total` is dealt out in multiples of `step`. */
INLINE int share_start(int total, int step, int shares, int index) {
    int steps = (total + step - 1) / step;
    return min((steps / shares * index + min(steps % shares, index)) * step, total);
}

kernel void filter_cpu(INPUT input, Weights weights, global Result *restrict output,
                       BAND_PARAMETERS, global float *restrict rings) {
    const Band band = BAND;
    int across = get_global_size(0), down = get_global_size(1);
    int i = get_global_id(0), j = get_global_id(1);
    global float *ring = rings + (j * across + i) * (RING_ROWS + 2) * RING_PITCH + MARGIN;

    /* Columns are dealt out by cache lines of the narrowest results. */
    int left = share_start(output_values(band), 64, across, i);
    int right = share_start(output_values(band), 64, across, i + 1);
    int top = share_start(rows, TILE_ROWS, down, j);
    int bottom = share_start(rows, TILE_ROWS, down, j + 1);
    int strips = (right - left + STRIP - 1) / STRIP;
    for (int strip = 0; strip < strips; strip++) {
        int from = share_start(right - left, CHUNK_VALUES, strips, strip);
        int to = share_start(right - left, CHUNK_VALUES, strips, strip + 1);
        filter_strip(input, weights, output, band,
                     (Strip){left + from, to - from, top, bottom - top}, ring);
    }
    finish_stores();
}
