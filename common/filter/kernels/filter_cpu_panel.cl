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
 * EDGE_VALUES   REACH in whole tiles, and at least one: how much wider than its results a panel
 *               is, and how many values are copied at a time at the image's sides
 * ALWAYS_COPIES Whether it reads copies of the image's rows everywhere, as it does at the edges */
#define BLOCK_ROWS (PANEL_ROWS + LAG)
#define STEP_ROWS PANEL_ROWS
#define LAG (MASK_HEIGHT - 1)
#define SPAN (PANEL_VALUES + EDGE_VALUES)
#include "filter_cpu_panel_passes.cl"

/* The panel, then the copies. */
NEEDS_SCRATCH((PANEL_ROWS + BLOCK_ROWS) * SPAN);

/* There are registers for one pass's weights. Being volatile, they are not read ahead of it. */
INLINE void hold_afresh(Mask *mask, const volatile Mask *kept) {
    mask->all = kept->all;
#pragma unroll
    for (int weight = 0; weight < HELD_WEIGHTS; weight++)
        mask->held[weight] = kept->held[weight];
}

/* The rows from `x` on, and `count` cut to the values that they have. At the image's sides, only a
 * few are copied. */
INLINE Rows find_rows(const Block *block, INPUT input, Band band, int x, int *count,
                      global Value *copies) {
    const int overhang = HANDS - 1; /* Of the last hand's words. */
    const int in_place = ALWAYS_COPIES ? 0 : values_in_place(block, band, x) - overhang;
    if (in_place >= DEAL_VALUES) {
        *count = min(*count, in_place / DEAL_VALUES * DEAL_VALUES);
        return rows_in_place(block, band, x);
    }
    if (x < LEFT_VALUES || *count <= EDGE_VALUES) {
        *count = min(*count, EDGE_VALUES);
        return copy_rows(block, input, band, x, EDGE_VALUES, copies);
    }
    *count = min(*count, PANEL_VALUES);
    return copy_rows(block, input, band, x, PANEL_VALUES, copies);
}

/* Fills places `begin` to `end` of the panel for the results from `x` on. */
INLINE void fill_panel(const Block *block, INPUT input, Band band, int x, int begin, int end,
                       const Mask *kept, global float *panel) {
    global Value *copies = (global Value *)(panel + PANEL_ROWS * SPAN);
    for (int count; begin < end; begin += count) {
        count = end - begin;
        Rows source = find_rows(block, input, band, x + begin, &count, copies);
        Mask mask;
        hold_afresh(&mask, kept);
        filter_columns(source, begin, begin + count, &mask, panel);
    }
}

INLINE void drain_panel(const Block *block, int x, int values, int rows, const Mask *kept,
                        global const float *panel) {
    Mask mask;
    hold_afresh(&mask, kept);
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
    Mask mask;
    hold_weights(&mask, weights);
    const int end = strip.x + strip.values;
    for (int y = 0; y < strip.rows; y += PANEL_ROWS) {
        Block block ALIGNS_STACK;
        find_block(&block, input, output, band, strip, y);
        for (int x = strip.x; x < end; x += PANEL_VALUES) {
            const int values = min(PANEL_VALUES, end - x), rows = min(PANEL_ROWS, strip.rows - y);
            const int carried = x > strip.x ? whole_deals(REACH) : 0;
            if (carried)
                carry_over(scratch);
            fill_panel(&block, input, band, x, carried, whole_deals(values + REACH), &mask,
                       scratch);
            drain_panel(&block, x, values, rows, &mask, scratch);
        }
    }
}
