/* The method `direct`, for small masks on cores with few registers. It sums the same tiles as
 * `ring`, but reads them straight from the image. Each block is the window under a row of tiles, so
 * it overlaps the one before, and nothing is kept between them. */
#define READS_IMAGE
#include "filter_cpu_tile.cl"

#define BLOCK_ROWS WINDOW_ROWS
#define STEP_ROWS TILE_ROWS
#define LAG (MASK_HEIGHT - 1)
#include "filter_cpu_block.cl"

NEEDS_SCRATCH((BLOCK_ROWS)*SPAN);

INLINE void sum_tile(Tile sums, const Block *block, const Run *run, int x, Weights weights) {
#pragma unroll
    for (int r = 0; r < TILE_ROWS; r++)
        prefetch_next(block, x, r);
    clear_tile(sums);
#pragma unroll 1
    for (int u = 0; u < MASK_WIDTH; u++)
        add_mask_column(sums, run->sources, x - run->x + u * CHANNELS, weights + u);
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch) {
    for (int y = 0; y < strip.rows; y += TILE_ROWS) {
        Block block ALIGNS_STACK;
        find_block(&block, input, output, band, strip, y);
        for (int x = strip.x; x < strip.x + strip.values;) {
            Run run;
            find_run(&run, &block, input, band, strip, x, (global Value *)scratch);
#pragma unroll 1
            for (; x < run.end; x += TILE_VALUES) {
                Tile sums;
                sum_tile(sums, &block, &run, x, weights);
                store_tile(sums, block.results[LAG] + x, band.pitch, strip.rows - y);
            }
        }
    }
}
