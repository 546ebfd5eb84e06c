/* The ring's column pass for a symmetric filter. The values under opposite weights are added first,
 * so half the multiply-adds become additions.
 *
 * COLUMN_SYMMETRY  As ROW_SYMMETRY */
#include "filter_cpu_ring_chunks.cl"

#define PAIRS (MASK_HEIGHT / 2)

/* With 16 registers, there is room for one run of rows beside the sums. */
#define HOLDS_LOWER (LANES != 8)

/* A chunk moves best among a column's last sums. But there it makes a long column spill from 16
 * registers. */
#define MOVES_FIRST (LANES == 8 && MASK_HEIGHT > 21)

typedef global const float *const *Window;

/* Row `first + row` of the window, where `first` is a multiple of TILE_ROWS. The ring never wraps
 * within that many rows, so one pointer serves them all. */
INLINE Floats load_row(Window window, int first, int row, int x) {
    return load_floats(window[first + row - row % TILE_ROWS] + x + row % TILE_ROWS * RING_PITCH);
}

/* Weight `v` takes two runs of TILE_ROWS rows: `upper` from row `v` on, and `lower` from row
 * `MASK_HEIGHT - 1 - v` on. They slide towards each other, and meet in the middle. Each new row
 * takes the place of the one that has left. */
typedef struct {
    Floats upper[TILE_ROWS], lower[TILE_ROWS];
} Runs;

INLINE void slide_upper(Runs *runs, Window window, int first, int v, int x) {
    runs->upper[(v + TILE_ROWS - 1) % TILE_ROWS] = load_row(window, first, v + TILE_ROWS - 1, x);
}

/* Adds weight `first + v`. */
INLINE void add_pair(Floats sums[TILE_ROWS], Runs *runs, Window window, int first, int v, int x,
                     RingWeights column) {
    slide_upper(runs, window, first, v, x);
#pragma unroll
    for (int r = 0; r < TILE_ROWS; r++) {
        Floats *lower = &runs->lower[(TILE_ROWS + r - v) % TILE_ROWS];
        if (r == 0 || !HOLDS_LOWER)
            *lower = load_row(window, -first, MASK_HEIGHT - 1 - v + r, x);
        sums[r] +=
            column[first + v] * FOLDED(runs->upper[(v + r) % TILE_ROWS], *lower, COLUMN_SYMMETRY);
    }
}

/* The sums of the vector at `x` in each row of a tile. */
INLINE void fold_column(Floats sums[TILE_ROWS], Window window, int x, RingWeights column) {
    Runs runs;
#pragma unroll
    for (int r = 0; r < TILE_ROWS; r++) {
        sums[r] = -0.0f;
        if (r < TILE_ROWS - 1)
            runs.upper[r] = load_row(window, 0, r, x);
        if (r > 0 && HOLDS_LOWER)
            runs.lower[r] = load_row(window, 0, MASK_HEIGHT - 1 + r, x);
    }
    const int rest = PAIRS % TILE_ROWS, whole = PAIRS - rest;
#if MASK_HEIGHT <= 31
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int first = 0; first < whole; first += TILE_ROWS)
#pragma unroll
        for (int v = 0; v < TILE_ROWS; v++)
            add_pair(sums, &runs, window, first, v, x, column);
#pragma unroll
    for (int v = 0; v < rest; v++)
        add_pair(sums, &runs, window, whole, v, x, column);
    if (MASK_HEIGHT % 2 == 0)
        return;
    slide_upper(&runs, window, whole, rest, x);
#pragma unroll
    for (int r = 0; r < TILE_ROWS; r++)
        sums[r] += column[PAIRS] * runs.upper[(PAIRS + r) % TILE_ROWS];
}

/* Computes and stores a tile, as store_tile does. Bytes wait until a row's can be packed together.
 * Unrolled, compilers mix the vectors' sums and run out of registers. */
INLINE void fold_tile(Window window, int x, RingWeights column, Chunk chunk, global Result *results,
                      int pitch, int rows) {
    Tile waiting;
#pragma unroll 1
    for (int i = 0; i < TILE_VECTORS; i++) {
        Floats sums[TILE_ROWS];
        if (MOVES_FIRST)
            move_vectors(chunk, i * TILE_ROWS, TILE_ROWS);
        fold_column(sums, window, x + i * LANES, column);
        if (!MOVES_FIRST)
            move_vectors(chunk, i * TILE_ROWS, TILE_ROWS);
#pragma unroll
        for (int r = TILE_ROWS - 1; r >= 0; r--)
            if (OUT_TYPE == U8)
                waiting[r][i] = sums[r];
            else
                store_vector(sums[r], results + min(r, rows - 1) * pitch + i * LANES);
    }
    if (OUT_TYPE == U8)
        store_tile(waiting, results, pitch, rows);
}
