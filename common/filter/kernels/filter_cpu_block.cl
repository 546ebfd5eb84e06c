/* A block of rows that is read straight from the image, and the copies that stand for it at the
 * image's edges. Most methods walk across such blocks, and first define these:
 *
 * BLOCK_ROWS   Rows that a block reads
 * STEP_ROWS    From one block to the next
 * LAG          Rows that are read before the first result is complete
 * SPAN         The most values that are copied of each row, if not those that one tile reads
 * FETCH_VALUES Values of a row that are prefetched at a time, if not a tile's */
#include "filter_cpu.cl"

#ifndef SPAN
#define SPAN ROUND_UP(TILE_VALUES + REACH, LANES)
#endif
#ifndef FETCH_VALUES
#define FETCH_VALUES TILE_VALUES
#endif

/* A way through the next block, in bytes: its start, and steps for each value and row of this one.
 */
typedef struct {
    global const char *start;
    int across, down;
} Walk;

typedef struct {
    bool has_zeros;
    global const Value *sources[BLOCK_ROWS]; /* Each row's start, or null for zeros. */
    global Result *results[BLOCK_ROWS];      /* The row of the output that each completes. */
    Walk next_sources, next_results;
} Block;

/* Whole rows are one run of memory, which comes fastest in order. */
INLINE Walk plan_walk(global const void *rows, int size, int row, int pitch, bool is_whole) {
    return (Walk){(global const char *)rows + (ptrdiff_t)row * pitch * size,
                  size * (is_whole ? STEP_ROWS : 1), size * (is_whole ? FETCH_VALUES : pitch)};
}

/* `y` counts the rows of the strip's window. */
INLINE void find_block(Block *block, INPUT input, global Result *output, Band band, Strip strip,
                       int y) {
    block->has_zeros = false;
#pragma clang loop vectorize(disable) unroll(disable)
    for (int r = 0; r < BLOCK_ROWS; r++) {
        int row = window_row(band, strip.y + y + r);
        block->has_zeros |= row < 0;
        block->sources[r] = row < 0 ? 0 : input + row * input_values(band);
        /* The first rows complete nothing. `march` writes them to row 0, before its turn. */
        block->results[r] = output + (strip.y + max(y + r - LAG, 0)) * band.pitch;
    }
    bool is_whole = strip.values == input_values(band);
    int next = strip.y + y + BLOCK_ROWS;
    block->next_sources =
        plan_walk(input, sizeof(Value), window_row(band, next), input_values(band), is_whole);
    block->next_results = plan_walk(output, sizeof(Result), next - LAG, band.pitch, is_whole);
}

INLINE void prefetch_step(Walk walk, int size, int x, int r) {
#pragma unroll
    for (int i = 0; i < FETCH_VALUES * size; i += 64)
        prefetch_line(walk.start + x * walk.across + r * walk.down + i);
}

/* Fetches the share of the next block that falls to row `r` of the tile at `x`. */
INLINE void prefetch_next(const Block *block, int x, int r) {
    prefetch_step(block->next_sources, sizeof(Value), x, r);
    if (FETCH_RESULTS)
        prefetch_step(block->next_results, sizeof(Result), x, r);
}

/* Copies `count` values of a row. Those outside the row get what is quickest to read. */
INLINE void copy_span(INPUT input, Band band, global const Value *row, int from, const int count,
                      global Value *copy) {
    int start = row ? row - input + from : -1;
    if (start >= 0 && start <= band.slice_rows * input_values(band) - count) {
        copy_values(input + start, copy, count);
    } else {
#pragma clang loop vectorize(disable) unroll(disable)
        for (int i = 0; i < count; i++)
            copy[i] = row ? row[clamp(from + i, 0, input_values(band) - 1)] : 0;
    }
}

/* Puts the border in places `begin` to `end` of the copies. */
INLINE void mend_copies(const Block *block, Band band, int x, int begin, int end,
                        global Value *copies) {
    for (int i = begin; i < end; i++) {
        int column = window_column(band, x + i);
#pragma clang loop vectorize(disable) unroll(disable)
        for (int r = 0; r < BLOCK_ROWS; r++)
            copies[r * SPAN + i] = column >= 0 && block->sources[r] ? block->sources[r][column] : 0;
    }
}

/* A part of each of a block's rows, from the left end of the window at some `x`. */
typedef struct {
    global const Value *first;
    size_t pitch;
} Rows;

/* Copies `count` values of each, with the border. */
INLINE Rows copy_rows(const Block *block, INPUT input, Band band, int x, const int count,
                      global Value *copies) {
    int from = x - LEFT_VALUES, past = input_values(band) - from;
#pragma clang loop vectorize(disable) unroll(disable)
    for (int r = 0; r < BLOCK_ROWS; r++)
        copy_span(input, band, block->sources[r], from, count, copies + r * SPAN);
    mend_copies(block, band, x, 0, -from, copies);
    mend_copies(block, band, x, max(past, 0), min(past + RIGHT_VALUES, count), copies);
    return (Rows){copies, SPAN};
}

/* Whether the block's rows follow one another in the image. */
INLINE bool is_one_piece(const Block *block, Band band) {
    return !block->has_zeros && block->sources[BLOCK_ROWS - 1] - block->sources[0] ==
                                    (BLOCK_ROWS - 1) * input_values(band);
}

/* How many values of each can be read where they are in the image, if any... */
INLINE int values_in_place(const Block *block, Band band, int x) {
    return is_one_piece(block, band) && x >= LEFT_VALUES ? input_values(band) + LEFT_VALUES - x : 0;
}

/* ...and where that is. */
INLINE Rows rows_in_place(const Block *block, Band band, int x) {
    return (Rows){block->sources[0] + x - LEFT_VALUES, input_values(band)};
}

/* Tiles that read the same rows, and so can go in one tight loop: all those that are inside the
 * image, or one at its edge. */
typedef struct {
    int x, end;
    global const Value *sources[BLOCK_ROWS]; /* The first tile's left end in each row. */
} Run;

INLINE void find_run(Run *run, const Block *block, INPUT input, Band band, Strip strip, int x,
                     global Value *copies) {
    int last_inside = input_values(band) - RIGHT_VALUES - TILE_VALUES;
    bool at_edge = block->has_zeros || x < LEFT_VALUES || x > last_inside;
    if (at_edge)
        copy_rows(block, input, band, x, SPAN, copies);
    run->x = x;
    run->end = min((at_edge ? x : last_inside) + 1, strip.x + strip.values);
#pragma unroll
    for (int r = 0; r < BLOCK_ROWS; r++)
        run->sources[r] = at_edge ? copies + r * SPAN : block->sources[r] + x - LEFT_VALUES;
}
