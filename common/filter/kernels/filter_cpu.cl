/* The CPU shape of opencl_tuned. A work-item has a rectangle of the output, and walks down it in
 * strips. It keeps the rows under the mask in a ring that stays in its core's cache, as floats with
 * their border, so each value is converted once and the sums need no conditions.
 *
 *     image --convert--> ring [--row pass--> ring] --mask or column--> tile --round--> output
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
 * SEPARABLE  Whether the weights are a row and a column
 * LANES      Floats in a vector
 * TILE_ROWS  Rows in a tile
 * STRIP      The most values across a strip; a multiple of a chunk, which is a tile's area
 * RING_PITCH Floats from one row of the ring to the next
 * STREAM     Whether results bypass the cache
 * LARGE_SUMS Whether a sum might not fit in an int
 * AHEAD      How many rows ahead the image is prefetched; 0 for not at all */
#include "filter_cpu_ring.cl"

/* A row of tiles. */
typedef struct {
    global const float **window; /* The left end of each row under it. */
    global Result *results;
    int rows;   /* From its top to the strip's bottom. */
    int x, end; /* The tiles that are still to do. */
} Tiles;

/* Computes the next tile, if there is one, and converts a chunk meanwhile. */
INLINE void advance(Tiles *tiles, Weights weights, int pitch, Chunk chunk) {
    if (tiles->x >= tiles->end) {
        convert_chunk(chunk, 0, 1);
        return;
    }
    Tile sums;
    sum_tile(sums, tiles->window, tiles->x, weights + (SEPARABLE ? MASK_WIDTH : 0), chunk);
    /* Rows past the last one go to its place, before it does. With a condition instead, compilers
     * move each row's sums under it, and no loaded vector is shared. */
#pragma unroll
    for (int r = TILE_ROWS - 1; r >= 0; r--)
        store_tile_row(sums[r], tiles->results + min(r, tiles->rows - 1) * pitch + tiles->x);
    tiles->x += TILE_VALUES;
}

/* Brings row `y` of the strip's window into the ring, and computes a tile for each chunk of it. The
 * row pass works in place, and leaves its results MARGIN to the left. */
INLINE void add_row(INPUT input, Weights weights, Band band, Strip strip, int y, global float *ring,
                    Tiles *tiles) {
    int row = window_row(band, strip.y + y);
    Inner inner = find_inner(band, strip, row);
    global const Value *source = input + max(row, 0) * input_values(band) + strip.x;
    global float *target = ring_row(ring, y);
    /* Past the end, converting a spare chunk costs less than a branch among the sums would. */
    global float *spare = ring - MARGIN + RING_ROWS * RING_PITCH;
    const Chunk idle = {(global const Value *)spare, (global Floats *)(spare + CHUNK_VALUES)};
    for (int x = 0; x < strip.values; x += CHUNK_VALUES) {
        if (AHEAD)
            prefetch_chunk(source + AHEAD * input_values(band) + x);
        global const float *floats = target;
#if !NEEDS_CONVERSION
        floats = x >= inner.begin && x < inner.end ? source : target;
#endif
        if (SEPARABLE)
            filter_chunk(floats + x - LEFT_VALUES, weights, (global Floats *)(target + x - MARGIN));
        Chunk chunk = {source + x + LEAD, (global Floats *)(target + x + LEAD)};
        advance(tiles, weights, band.pitch, x + LEAD < inner.end ? chunk : idle);
    }
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *ring) {
    clear_overhang(strip, ring);
    /* The steps above row 0 have no tiles, and only fill the ring. */
    const int above = (WINDOW_ROWS + TILE_ROWS) / TILE_ROWS * TILE_ROWS;
    for (int y = -above; y < strip.rows; y += TILE_ROWS) {
        global const float *window[WINDOW_ROWS];
        for (int row = 0; row < WINDOW_ROWS; row++)
            window[row] = ring_row(ring, max(y, 0) + row) - (SEPARABLE ? MARGIN : LEFT_VALUES);
        global Result *results = output + (strip.y + max(y, 0)) * band.pitch + strip.x;
        Tiles tiles = {window, results, strip.rows - y, 0, y < 0 ? 0 : strip.values};
#pragma unroll 1
        for (int row = max(y + WINDOW_ROWS, -1); row < y + WINDOW_ROWS + TILE_ROWS; row++) {
            convert_ends(input, band, strip, row + 1, ring);
            if (row >= 0)
                add_row(input, weights, band, strip, row, ring, &tiles);
        }
    }
}

/* Where share `index` of `shares` begins, when `total` is dealt out in multiples of `step`. */
INLINE int share_start(int total, int step, int shares, int index) {
    int steps = (total + step - 1) / step;
    return min((steps / shares * index + min(steps % shares, index)) * step, total);
}

kernel void filter_cpu(INPUT input, Weights weights, global Result *restrict output,
                       BAND_PARAMETERS, global float *restrict scratch) {
    const Band band = BAND;
    int across = get_global_size(0), down = get_global_size(1);
    int i = get_global_id(0), j = get_global_id(1);
    global float *ring = scratch + (j * across + i) * SCRATCH_FLOATS + MARGIN;

    int left = share_start(output_values(band), CHUNK_VALUES, across, i);
    int values = share_start(output_values(band), CHUNK_VALUES, across, i + 1) - left;
    Strip strip = {.y = share_start(rows, TILE_ROWS, down, j)};
    strip.rows = share_start(rows, TILE_ROWS, down, j + 1) - strip.y;
    int strips = (values + STRIP - 1) / STRIP;
    for (int index = 0; index < strips; index++) {
        strip.x = left + share_start(values, CHUNK_VALUES, strips, index);
        strip.values = left + share_start(values, CHUNK_VALUES, strips, index + 1) - strip.x;
        filter_strip(input, weights, output, band, strip, ring);
    }
    if (STREAM)
        END_STREAMING();
}
