/* The table on a GPU. A group takes RUN offsets of one macroblock, and each item takes STEP of
 * them, so that a block's costs go out in one wide store. Rows are PITCH costs apart.
 *
 * A 16x16 cost is at most 255 * 256, so two of them share a word without carry. */
#define STEP 4
typedef uint2 Cost;

#include "tuned_gpu_lines.cl"

#define RUNS DIVIDE_UP(PITCH, RUN)

/* In macroblocks. */
#define BATCH 4096
#define LEAD 512

/* The cache lines of each picture that one group fetches: no more than it has items. */
#define FETCHED_LINES 32

/* Marked as not to be read again, so that the table does not push the pictures out of the cache. */
INLINE void store_costs(Cost costs, global Cost *target) {
#if PTX
    __asm__ volatile("st.global.cs.v2.u32 [%0], {%1, %2};"
                     :
                     : "l"(target), "r"(costs.x), "r"(costs.y));
#else
    *target = costs;
#endif
}

/* Memory is slow to turn from writing to reading and back. So the pictures come into the cache in
 * bursts: the first macroblocks of each batch fetch as much as a whole batch reads, a little ahead.
 */
INLINE void fetch_batch(Pictures pictures, uint index, uint macroblocks) {
#if PTX
    const uint macroblock_quads = 64, line_quads = 16;
    const uint item = get_local_id(0), line = index % BATCH * FETCHED_LINES + item;
    const uint quad = (index - index % BATCH + LEAD) * macroblock_quads + line * line_quads;
    const uint end = min(macroblocks * macroblock_quads, (uint)(pictures.height * pictures.quads));
    if (item < FETCHED_LINES && line * line_quads < BATCH * macroblock_quads && quad < end) {
        __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(pictures.frame + quad));
        __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(pictures.reference + quad));
    }
#endif
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
search_table(global Cost *restrict table, SEARCH_PARAMETERS) {
    local Search search;
    const uint index = (uint)get_group_id(0) / RUNS, start = (uint)get_group_id(0) % RUNS * RUN;
    const Pictures pictures = PICTURES(index);
    if (start == 0)
        fetch_batch(pictures, index, (uint)get_num_groups(0) / RUNS);
    prepare_run(&search, pictures, start);
    const uint step = get_local_id(0);
    if (step * STEP >= min(PITCH - start, (uint)RUN))
        return;

    uint cells[STEP][16];
    Cost costs[BLOCKS];
    find_cells(&search, step, cells);
    UNROLL for (int i = 0; i < 16; i++) {
        UNROLL for (int pair = 0; pair < STEP / 2; pair++) {
            ((uint *)&costs[FIRST_4X4 + i])[pair] =
                cells[2 * pair][i] + (cells[2 * pair + 1][i] << 16);
        }
    }
    sum_blocks(costs);
    table += (index * BLOCKS * PITCH + start) / STEP + step;
    UNROLL for (int block = 0; block < BLOCKS; block++) {
        store_costs(costs[block], table + block * (PITCH / STEP));
    }
}
