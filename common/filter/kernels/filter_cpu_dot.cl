/* The method `dot`, from bytes to bytes. It rounds the weights to 16 bits, so that one instruction
 * multiplies two taps, and it knows how far that can move a sum. Nearly every sum is further than
 * that from a rounding boundary. The few in doubt are summed again, in floats.
 *
 *     image --split--> planes --pair--> panel --dot products--> planes --merge--> output
 *                         |                                       ^
 *                         +------------- sums in doubt -----------+
 *
 * A plane is one channel. An image that has only one needs no splitting and merging.
 *
 * PANEL_ROWS    The results that a panel gives: this many rows, which is even...
 * PANEL_PIXELS  ...of this many pixels, which is whole tiles */
#define BLOCK_ROWS (PANEL_ROWS + MASK_HEIGHT / 2 * 2)
#define STEP_ROWS PANEL_ROWS
#define LAG (MASK_HEIGHT - 1)
#define PLANE_WIDTH (PANEL_PIXELS + ROUND_UP(MASK_WIDTH - 1, TILE_VALUES))
#define SPAN (PLANE_WIDTH * CHANNELS)
#define FETCH_VALUES PANEL_PIXELS
#include "filter_cpu_block.cl"
#include "filter_cpu_dot_doubts.cl"
#include "filter_cpu_dot_tile.cl"

typedef struct {
    int panel[BLOCK_ROWS / 2][PLANE_WIDTH];
    Value copies[BLOCK_ROWS * SPAN];
    Value planes[CHANNELS][BLOCK_ROWS][PLANE_WIDTH];
    Result results[CHANNELS][PANEL_ROWS][PANEL_PIXELS];
    Mask mask;
} Work;

NEEDS_SCRATCH(sizeof(Work) / sizeof(float));

/* Compilers turn these two loops into shuffles. */
INLINE void split_channels(Rows source, global Work *work) {
#pragma unroll 1
    for (int row = 0; row < BLOCK_ROWS; row++, source.first += source.pitch)
#pragma clang loop vectorize(assume_safety) vectorize_width(32) interleave_count(1)
        for (size_t x = 0; x < PLANE_WIDTH; x++)
#pragma unroll
            for (int channel = 0; channel < CHANNELS; channel++)
                work->planes[channel][row][x] = source.first[x * CHANNELS + channel];
}

INLINE void merge_channels(global const Work *work, Target target) {
#pragma unroll 1
    for (int row = 0; row < target.rows; row++, target.first += target.pitch)
#pragma clang loop vectorize(assume_safety) vectorize_width(32) interleave_count(1)
        for (size_t x = 0; x < target.pixels; x++)
#pragma unroll
            for (int channel = 0; channel < CHANNELS; channel++)
                target.first[x * CHANNELS + channel] = work->results[channel][row][x];
}

/* Rows `r` and `r + 1` of a plane's results. One past the last is written onto that first. */
INLINE void filter_two_rows(global const Work *work, Target target, int r, Doubts *doubts) {
    global const int *panel = work->panel[r / 2];
    global Result *upper = target.first + r * target.pitch;
    global Result *lower = r + 1 < target.rows ? upper + target.pitch : upper;
    uint *noted = doubts->groups + r * ROW_GROUPS;
#pragma unroll 1
    for (size_t x = 0; x < target.pixels; x += TILE_VALUES, noted += TILE_GROUPS) {
        Tile sums;
        sum_tile(sums, panel + x / HANDS, &work->mask);
        note_doubts(noted + ROW_GROUPS, round_row(sums[1], &work->mask, lower + x));
        note_doubts(noted, round_row(sums[0], &work->mask, upper + x));
    }
}

/* Meanwhile it prefetches its share of the next block, which begins at `ahead`. */
INLINE void filter_plane(Rows plane, Target target, const Block *block, int ahead,
                         global Work *work) {
    fill_panel(plane, work->panel[0]);
    Doubts doubts = {{0}};
#pragma unroll 1
    for (int r = 0; r < target.rows; r += 2) {
        prefetch_next(block, ahead, r);
        prefetch_next(block, ahead, r + 1);
        filter_two_rows(work, target, r, &doubts);
    }
    settle_doubts(&doubts, plane, &work->mask, target);
}

INLINE void filter_panel(Rows source, Target target, const Block *block, int x, global Work *work) {
    if (CHANNELS == 1) {
        filter_plane(source, target, block, x, work);
        return;
    }
    split_channels(source, work);
#pragma unroll 1
    for (int channel = 0; channel < CHANNELS; channel++) {
        Rows plane = {work->planes[channel][0], PLANE_WIDTH};
        Target results = {work->results[channel][0], PANEL_PIXELS, target.pixels, target.rows};
        filter_plane(plane, results, block, x + channel * PANEL_PIXELS, work);
    }
    merge_channels(work, target);
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch) {
    global Work *work = (global Work *)scratch;
    round_weights(&work->mask, weights);
    const int end = strip.x + strip.values;
    for (int y = 0; y < strip.rows; y += PANEL_ROWS) {
        Block block ALIGNS_STACK;
        find_block(&block, input, output, band, strip, y);
        for (int x = strip.x; x < end; x += PANEL_PIXELS * CHANNELS) {
            Rows source = values_in_place(&block, band, x) >= SPAN + SETTLING_OVERHANG
                              ? rows_in_place(&block, band, x)
                              : copy_rows(&block, input, band, x, SPAN, work->copies);
            Target target = {block.results[LAG] + x, band.pitch,
                             min(PANEL_PIXELS, (end - x) / CHANNELS),
                             min(PANEL_ROWS, strip.rows - y)};
            filter_panel(source, target, &block, x, work);
        }
    }
}
