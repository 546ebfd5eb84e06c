/* Separable filters on a GPU, in one pass. A group stages the image around HEIGHT rows of results,
 * filters every staged row where it lies, and then runs the column down them. */
#define STAGED_ROWS (HEIGHT + MASK_HEIGHT - 1)
#include "tuned_gpu_rows.cl"

#define COLUMN_SPACE local
#define COLUMN_CHUNK 32
#include "tuned_gpu_columns.cl"

#define COLUMNS (TILE_WIDTH / 4)

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
filter_fused(INPUT input, Weights weights, global Result *restrict output,
             BAND_PARAMETERS MASK_PARAMETER) {
    local float4 tile[STAGED_ROWS * STAGED_PITCH];
    const Band band = BAND;
    const int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * HEIGHT;
    stage_tile(tile, input, band, left, top);

#pragma unroll 1
    for (int start = 0; start < STAGED_ROWS; start += DOWN) {
        const int row = start + own_row();
        float sums[SPAN] = {0};
        if (row < STAGED_ROWS)
            add_mask_row(sums, TAPS, own_runs(tile, row));
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row < STAGED_ROWS)
            put_sums(sums, own_runs(tile, row));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
    for (uint i = get_local_id(0); i < COLUMNS * HEIGHT / DEPTH; i += ITEMS) {
        const int column = i % COLUMNS, row = i / COLUMNS * DEPTH;
        filter_column(tile + row * STAGED_PITCH + column, STAGED_PITCH, TAPS + MASK_WIDTH, output,
                      band, left + 4 * column, top + row);
    }
}
