/* Large masks on a GPU. A group stages the image around DOWN rows of results, and sums them one
 * mask row at a time. A mask too tall for local memory goes MASK_ROWS rows at a time.
 *
 * For a separable filter this is the first of two passes: it applies the row alone, to every row
 * that the column will read, and writes floats. */
#define STAGED_ROWS (DOWN + MASK_ROWS - 1)
#include "tuned_gpu_rows.cl"
#include "tuned_gpu_store.cl"

#if SEPARABLE
#define TILE_MASK_HEIGHT 1
typedef float TileResult;
#define store_tile_run(run, target) (*(global float4 *)(target) = (run))
#else
#define TILE_MASK_HEIGHT MASK_HEIGHT
typedef Result TileResult;
#define store_tile_run(run, target) store_run((float *)&(run), 4, target)
#endif

/* The method `fft` marks the tiles that it needs summed. */
#ifdef ONLY_DOUBTFUL_TILES
#define DOUBTS_PARAMETER , global const uint *doubts

INLINE int tile_index(Band band, int x, int y) {
    return y / DOWN * DIVIDE_UP(output_values(band), TILE_WIDTH) + x / TILE_WIDTH;
}
#else
#define DOUBTS_PARAMETER
#endif

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
filter_tile(INPUT input, Weights weights, global TileResult *restrict output,
            BAND_PARAMETERS MASK_PARAMETER DOUBTS_PARAMETER) {
    local float4 tile[STAGED_ROWS * STAGED_PITCH];
    const Band band = BAND;
    const int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * DOWN;
#ifdef ONLY_DOUBTFUL_TILES
    if (!doubts[tile_index(band, left, top)])
        return;
#endif

    float sums[SPAN] = {0};
#pragma unroll 1
    for (int start = 0; start < TILE_MASK_HEIGHT; start += MASK_ROWS) {
        stage_tile(tile, input, band, left, top + start);
#if MASK_WIDTH * TILE_MASK_HEIGHT * SPAN <= 2000 /* It fits the instruction cache. */
#pragma unroll
#else
#pragma unroll 1
#endif
        for (int v = 0; v < min(MASK_ROWS, TILE_MASK_HEIGHT - start); v++)
            add_mask_row(sums, TAPS + (start + v) * MASK_WIDTH, own_runs(tile, own_row() + v));
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    /* Through local memory, so that neighbouring items store neighbouring results. */
    put_sums(sums, own_runs(tile, own_row()));
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (uint round = 0; round < SPAN / 4; round++) {
        const uint place = round * ITEMS + (uint)get_local_id(0);
        const int column = place % (TILE_WIDTH / 4), row = place / (TILE_WIDTH / 4);
        const int x = left + 4 * column, y = top + row;
        float4 run = tile[row * STAGED_PITCH + column];
        if (x < output_values(band) && y < rows + MASK_HEIGHT - TILE_MASK_HEIGHT)
            store_tile_run(run, output + y * pitch + x);
    }
}
