/* The method `march`, for masks whose sums fit in registers. Values go from the image to the
 * registers, and from there to the output, with no copy between.
 *
 *             tile   tile   tile           A tile marches down a block of rows. Each row adds to
 *           +------+------+------+         the MASK_HEIGHT rows of sums that it lies under, and
 *           |  |     ,|     ,|             completes the oldest. At the bottom, the unfinished
 *    block  |  |   /  |   /  |             sums are carried over to the next block, so no row is
 *           |  v /    v /    v             read twice. Meanwhile that block is prefetched.
 *           +------+------+------+
 *            carry  carry  carry
 *
 * BLOCK_ROWS  Rows in a block
 * UNROLLED    Whether a block is one stretch of code, rather than a loop */

/* In a loop, the column takes a row pass's result one row late, so that it does not wait for it. */
#define LAG (MASK_HEIGHT - 1 + (SEPARABLE && !UNROLLED))
#define STEP_ROWS BLOCK_ROWS
#define CARRIED_VECTORS (LAG * TILE_VECTORS)

#include "filter_cpu_block.cl"
#include "filter_cpu_march_row.cl"

#if UNROLLED
#include "filter_cpu_march_unrolled.cl"
#else
#include "filter_cpu_march_rolled.cl"
#endif

NEEDS_SCRATCH((BLOCK_ROWS * SPAN) + (LAG * STRIP));

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch) {
    Mask mask;
    hold_weights(&mask, weights);
    global Floats *carries = (global Floats *)(scratch + BLOCK_ROWS * SPAN);
    for (int i = 0; i < DIVIDE_UP(strip.values, TILE_VALUES) * CARRIED_VECTORS; i++)
        carries[i] = 0.0f;

    /* To end on a whole block, start early. */
    const int end = strip.rows + LAG, top = UNROLLED ? (end - 1) % BLOCK_ROWS + 1 - BLOCK_ROWS : 0;
    for (int y = top; y < end; y += BLOCK_ROWS) {
        Block block ALIGNS_STACK;
        find_block(&block, input, output, band, strip, y);
        global Floats *carry = carries;
        for (int x = strip.x; x < strip.x + strip.values;) {
            Run run;
            find_run(&run, &block, input, band, strip, x, (global Value *)scratch);
#pragma unroll 1
            for (; x < run.end; x += TILE_VALUES, carry += CARRIED_VECTORS)
                march(&block, &run, x, min(BLOCK_ROWS, end - y), &mask, carry);
        }
    }
}
