/* The method `panel`, for separable filters whose column fits in registers. The column pass comes
 * first, so nothing is carried from one block of rows to the next, and all that lies between the
 * passes is a panel in the core's first cache.
 *
 *          image                       panel                      output
 *     | | | | | | | |
 *     | | | | | | | |   column    --------------->     row    --------------->
 *     | | | | | | | |   ----->    --------------->   ----->   --------------->
 *     | | | | | | | |    pass     --------------->    pass    --------------->
 *     v v v v v v v v
 *
 * PANEL_ROWS    The results that a panel gives: this many rows...
 * PANEL_VALUES  ...of this many values, which is whole tiles
 * ALWAYS_COPIES Whether every panel reads copies of the image's rows, as those at its edges do */
#define BLOCK_ROWS (PANEL_ROWS + LAG)
#define STEP_ROWS PANEL_ROWS
#define LAG (MASK_HEIGHT - 1)
#define SPAN (PANEL_VALUES + (REACH + TILE_VALUES - 1) / TILE_VALUES * TILE_VALUES)
#include "filter_cpu_block.cl"
#include "filter_cpu_panel_passes.cl"

/* The panel, then the copies. */
NEEDS_SCRATCH((PANEL_ROWS + BLOCK_ROWS) * SPAN);

/* There are registers for one pass's weights. Being volatile, they are not read ahead of it. */
INLINE void hold_afresh(Mask *mask, Weights volatile weights) {
    hold_weights(mask, weights);
}

/* Fills the panel with all that `values` results from `x` on need. */
INLINE void fill_panel(const Block *block, INPUT input, Band band, int x, int values,
                       Weights weights, global float *panel) {
    global Value *copies = (global Value *)(panel + PANEL_ROWS * SPAN);
    const int overhang = HANDS - 1; /* Of the last hand's words. */
    Rows source = ALWAYS_COPIES ? copy_rows(block, input, band, x, copies)
                                : find_rows(block, input, band, x, overhang, copies);
    const size_t vectors = (values + REACH + HANDS * LANES - 1) / (HANDS * LANES) * HANDS;
    Mask mask;
    hold_afresh(&mask, weights);
#pragma unroll 1
    for (size_t vector = 0; vector < vectors; vector++)
        filter_column(source.first, source.pitch, vector, &mask, panel);
}

INLINE void drain_panel(const Block *block, int x, int values, int rows, Weights weights,
                        global const float *panel) {
    Mask mask;
    hold_afresh(&mask, weights);
#pragma unroll 1
    for (int r = 0; r < rows; r++) {
        global Result *results = block->results[LAG + r] + x;
#pragma unroll 1
        for (size_t i = 0; i < values; i += TILE_VALUES) {
            prefetch_next(block, x + i, r);
            filter_row(panel + r * SPAN + i / HANDS, &mask, results + i);
        }
    }
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch) {
    const int end = strip.x + strip.values;
    for (int y = 0; y < strip.rows; y += PANEL_ROWS) {
        Block block ALIGNS_STACK;
        find_block(&block, input, output, band, strip, y);
        for (int x = strip.x; x < end; x += PANEL_VALUES) {
            const int values = min(PANEL_VALUES, end - x), rows = min(PANEL_ROWS, strip.rows - y);
            fill_panel(&block, input, band, x, values, weights, scratch);
            drain_panel(&block, x, values, rows, weights, scratch);
        }
    }
}
