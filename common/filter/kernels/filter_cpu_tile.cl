/* Direct sums over rows that have their border. A tile's sums stay in registers, and each loaded
 * vector serves every row of them.
 *
 * TILE_ROWS    Rows in a tile
 * READS_IMAGE  Defined where those rows are the image's values, and not floats made from them */
#include "filter_cpu.cl"

#ifdef READS_IMAGE
typedef Value Term;
#define load_terms read_values
#else
typedef float Term;
#define load_terms load_floats
#endif

/* A separable filter's tile has the column for its mask. */
#define TILE_MASK_WIDTH (SEPARABLE ? 1 : MASK_WIDTH)
#define WINDOW_ROWS (MASK_HEIGHT + TILE_ROWS - 1)

typedef Floats Tile[TILE_ROWS][TILE_VECTORS];

/* Adding to -0 changes nothing, so the first multiply-add becomes a multiplication. */
INLINE void clear_tile(Tile sums) {
#pragma unroll
    for (int i = 0; i < TILE_ROWS * TILE_VECTORS; i++)
        sums[i / TILE_VECTORS][i % TILE_VECTORS] = -0.0f;
}

/* Row `row` of the window meets row `row - r` of the mask in the tile's row `r`. `weights` holds
 * those of the last call, and moves on by one. */
INLINE void add_window_row(Tile sums, Floats weights[TILE_ROWS], global const Term *values,
                           Weights column, int row, bool meets_all) {
#pragma unroll
    for (int r = TILE_ROWS - 1; r > 0; r--)
        weights[r] = weights[r - 1];
    if (meets_all || row < MASK_HEIGHT)
        weights[0] = column[row * TILE_MASK_WIDTH];
#pragma unroll
    for (int i = 0; i < TILE_VECTORS; i++) {
        Floats value = load_terms(values + i * LANES);
#pragma unroll
        for (int r = 0; r < TILE_ROWS; r++)
            if (meets_all || (row - r >= 0 && row - r < MASK_HEIGHT))
                sums[r][i] += weights[r] * value;
    }
}

/* `window` points at the left end of each row under the tile, less `x`. */
INLINE void add_mask_column(Tile sums, global const Term *const *window, int x, Weights column) {
    Floats weights[TILE_ROWS] = {0.0f};
#pragma unroll
    for (int row = 0; row < TILE_ROWS - 1; row++)
        add_window_row(sums, weights, window[row] + x, column, row, false);
    /* Unrolling by a count that leaves a remainder can unroll it all, and take minutes to build. */
    const int looped = MASK_HEIGHT > 9 ? (MASK_HEIGHT - TILE_ROWS + 1) / TILE_ROWS * TILE_ROWS : 0;
#pragma unroll TILE_ROWS
    for (int row = TILE_ROWS - 1; row < TILE_ROWS - 1 + looped; row++)
        add_window_row(sums, weights, window[row] + x, column, row, true);
#pragma unroll
    for (int row = TILE_ROWS - 1 + looped; row < MASK_HEIGHT; row++)
        add_window_row(sums, weights, window[row] + x, column, row, true);
#pragma unroll
    for (int row = MASK_HEIGHT; row < WINDOW_ROWS; row++)
        if (row >= TILE_ROWS - 1)
            add_window_row(sums, weights, window[row] + x, column, row, false);
}

/* Rows past the last one are written onto it first. With a condition instead, compilers move
 * each row's sums under it, and no loaded vector is shared. */
INLINE void store_tile(Tile sums, global Result *results, int pitch, int rows) {
#pragma unroll
    for (int r = TILE_ROWS - 1; r >= 0; r--)
        store_tile_row(sums[r], results + min(r, rows - 1) * pitch);
}
