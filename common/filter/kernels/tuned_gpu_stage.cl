/* Copying a tile of the image, with its border, into local memory. The includer defines:
 *
 *     ITEMS                        the size of the group
 *     STRIDE, Staged, to_staged    how many values make 16 bytes, and how
 *     STAGED_VALUES, STAGED_ROWS   the tile's size
 *     STAGED_ROW(row)              where a row starts, in runs
 */
#define RUN STRIDE
#include "tuned_gpu_load.cl"

#define STAGED_RUNS DIVIDE_UP(STAGED_VALUES, STRIDE)

/* Each item keeps to one column of runs, so the group copies this many rows at a time. */
#define STAGING_COLUMNS (STAGED_RUNS < ITEMS ? STAGED_RUNS : ITEMS)
#define STAGING_ROWS (ITEMS / STAGING_COLUMNS)

/* A guard would keep each load from starting before the last had ended, so items with nothing left
 * to do repeat the last row. */
INLINE void stage_runs(local Staged *tile, INPUT input, Band band, bool inside, int x, int y) {
    const uint item = get_local_id(0);
    for (uint run = item % STAGING_COLUMNS; run < STAGED_RUNS; run += STAGING_COLUMNS) {
#pragma unroll 20
        for (uint top = 0; top < STAGED_ROWS; top += STAGING_ROWS) {
            uint row =
                min(top + min(item / STAGING_COLUMNS, (uint)STAGING_ROWS), (uint)STAGED_ROWS - 1);
            float values[RUN];
            read_run(input, band, inside, x + run * STRIDE, y, row, values);
            tile[STAGED_ROW(row) + run] = to_staged(values);
        }
    }
}

INLINE void stage_tile(local Staged *tile, INPUT input, Band band, int x, int y) {
    if (is_inside(band, x, STAGED_RUNS * STRIDE, y, STAGED_ROWS))
        stage_runs(tile, input, band, true, x, y);
    else
        stage_runs(tile, input, band, false, x, y);
    barrier(CLK_LOCAL_MEM_FENCE);
}
