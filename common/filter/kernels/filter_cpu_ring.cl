/* The method `ring`, for any mask. The rows under the mask are kept in a ring that stays in the
 * core's cache, as floats with their border, so each value is converted once and the sums need no
 * conditions.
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
 * IN_PLACE   Whether the row pass skips the first stage, and reads the image itself but for its
 *            edges. Halves are then converted at every load
 * RING_PITCH Floats from one row of the ring to the next
 * AHEAD      How many rows ahead the image is prefetched; 0 for not at all */
#include "filter_cpu_ring_fold.cl"
#include "filter_cpu_ring_long_row.cl"
#include "filter_cpu_ring_rows.cl"
#include "filter_cpu_ring_short_row.cl"

/* A short column is one stretch of code. Other masks are a loop over their columns. */
#define ONE_STRETCH (TILE_MASK_WIDTH == 1 && MASK_HEIGHT <= 31)

#if !COLUMN_SYMMETRY
/* Spread among the sums, moving a chunk costs next to nothing. In one go, it stalls them. */
INLINE void sum_tile(Tile sums, global const float *const *window, int x, RingWeights mask,
                     Chunk chunk) {
    clear_tile(sums);
#if ONE_STRETCH
    const int share = (CHUNK_VECTORS + WINDOW_ROWS - 1) / WINDOW_ROWS;
    Floats weights[TILE_ROWS] = {0.0f};
#pragma unroll
    for (int row = 0; row < WINDOW_ROWS; row++) {
        add_window_row(sums, weights, window[row] + x, mask, row, false);
#pragma unroll
        for (int i = row * share; i < (row + 1) * share; i++)
            if (i < CHUNK_VECTORS)
                move_vector(chunk, i);
    }
#else
    /* Outside the loop, the first column begins the sums with products, which saves clearing them.
     * The chunk then takes TILE_ROWS turns. If those were all, compilers would spill. */
    const int first = LANES == 8 && TILE_MASK_WIDTH > TILE_ROWS + 1;
    const int share = TILE_MASK_WIDTH < TILE_ROWS ? CHUNK_VECTORS : TILE_VECTORS;
    if (first)
        add_mask_column(sums, window, x, mask);
#pragma unroll 1
    for (int u = first; u < TILE_MASK_WIDTH; u++) {
        if ((u - first) * share < CHUNK_VECTORS)
            move_vectors(chunk, (u - first) * share, share);
        add_mask_column(sums, window, x + u * CHANNELS, mask + u);
    }
#endif
}
#endif

/* A row of tiles. */
typedef struct {
    global const float **window; /* The left end of each row under it. */
    global Result *results;
    int rows;   /* From its top to the strip's bottom. */
    int x, end; /* The tiles that are still to do. */
} Tiles;

/* Computes the next tile, if there is one, and converts a chunk meanwhile. */
INLINE void advance(Tiles *tiles, RingWeights weights, int pitch, Chunk chunk) {
    if (tiles->x >= tiles->end) {
        move_chunk(chunk);
        return;
    }
    RingWeights mask = weights + (SEPARABLE ? MASK_WIDTH : 0);
#if COLUMN_SYMMETRY
    fold_tile(tiles->window, tiles->x, mask, chunk, tiles->results + tiles->x, pitch, tiles->rows);
#else
    Tile sums;
    sum_tile(sums, tiles->window, tiles->x, mask, chunk);
    store_tile(sums, tiles->results + tiles->x, pitch, tiles->rows);
#endif
    tiles->x += TILE_VALUES;
}

/* What a row of the strip reads on either side of its chunks. */
INLINE void prefetch_halo(global const Value *row, Strip strip) {
    for (int x = 0; x < LEFT_VALUES + LINE_VALUES; x += LINE_VALUES) {
        prefetch_line(row - 1 - x);
        prefetch_line(row + strip.values + x);
    }
}

INLINE void copy_chunk(global const float *source, global Floats *target) {
    for (int i = 0; i < CHUNK_VECTORS; i++)
        target[i] = ((global const Floats *)source)[i];
}

/* Brings row `y` of the strip's window into the ring, and computes a tile for each chunk of it. The
 * row pass writes over what was staged in that row, MARGIN to the left. */
INLINE void add_row(INPUT input, RingWeights weights, Band band, Strip strip, int y,
                    global float *ring, Tiles *tiles) {
    Row row = find_row(input, band, strip, y, ring);
    Row next = find_row(input, band, strip, y + 1, ring);
    stage_ends(input, band, strip, next, y < 0);
    if (y < 0)
        return;
    /* A long column can meet many rows of border that are all the same. */
    bool repeats = false;
#if SEPARABLE && !ONE_STRETCH
    repeats = y > 0 && row.index == window_row(band, strip.y + y - 1);
#endif
    global const Value *later = row.source + AHEAD * input_values(band);
    if (AHEAD)
        prefetch_halo(later, strip);
    Floats carry = SHORT_ROW ? first_carry(source_at(row, 0) - LEFT_VALUES, weights) : 0.0f;
    for (int x = 0; x < strip.values; x += CHUNK_VALUES) {
        global const Source *values = source_at(row, x) - LEFT_VALUES;
        global Floats *filtered = (global Floats *)(row.target + x - MARGIN);
        if (repeats)
            copy_chunk(ring_row(ring, y - 1) + x - MARGIN, filtered);
        else if (SHORT_ROW)
            filter_short_row(values, strip.values - x, weights, &carry, filtered);
        else if (SEPARABLE)
            filter_long_row(values, strip.values - x, weights, filtered);
        Chunk chunk = chunk_ahead(row, next, x, ring);
        chunk.later = later + x;
        advance(tiles, weights, band.pitch, chunk);
    }
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch) {
    global float *ring = scratch + MARGIN;
    clear_overhang(strip, ring);
#if COLUMN_SYMMETRY
    float taps[MASK_WIDTH + MASK_HEIGHT];
    for (int tap = 0; tap < MASK_WIDTH + MASK_HEIGHT; tap++)
        taps[tap] = scaled_for_folding(weights[tap], tap >= MASK_WIDTH);
#else
    Weights taps = weights;
#endif
    /* The steps above row 0 have no tiles, and only fill the ring. */
    const int above = (WINDOW_ROWS + TILE_ROWS) / TILE_ROWS * TILE_ROWS;
    for (int y = -above; y < strip.rows; y += TILE_ROWS) {
        global const float *window[WINDOW_ROWS] ALIGNS_STACK;
        for (int row = 0; row < WINDOW_ROWS; row++)
            window[row] = ring_row(ring, max(y, 0) + row) - (SEPARABLE ? MARGIN : LEFT_VALUES);
        global Result *results = output + (strip.y + max(y, 0)) * band.pitch + strip.x;
        Tiles tiles = {window, results, strip.rows - y, 0, y < 0 ? 0 : strip.values};
#pragma unroll 1
        for (int row = max(y + WINDOW_ROWS, -1); row < y + WINDOW_ROWS + TILE_ROWS; row++)
            add_row(input, taps, band, strip, row, ring, &tiles);
    }
}
