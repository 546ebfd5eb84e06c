/* Motion vectors on a GPU. A group of ITEMS items searches one macroblock, RUN offsets at a time.
 * Each item keeps every block's least key: a cost, above 16 bits that rank the offset among ties.
 */
#define STEP 1

#if DEEP
typedef ulong Cost;
#else
typedef uint Cost;
#endif

#include "tuned_gpu_lines.cl"

/* |dx| + |dy|, then dy, then the sign of dx. */
uint rank_of(uint position) {
    int dx = (int)(position % SPAN) - RANGE, dy = (int)(position / SPAN) - RANGE;
    return ((abs(dx) + abs(dy)) * SPAN + dy + RANGE) * 2 + (dx > 0);
}

int2 offset_of(uint rank) {
    int dy = (int)(rank / 2 % SPAN) - RANGE, across = (int)(rank / 2 / SPAN - abs(dy));
    return (int2)(rank % 2 ? across : -across, dy);
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
search_vectors(global int *restrict vectors, SEARCH_PARAMETERS) {
    local Search search;
    /* A deep key has 40 bits, so its last 8 are settled in a second round. */
    local uint leading[BLOCKS], trailing[BLOCKS];
    const uint index = get_group_id(0), item = get_local_id(0);
    const Pictures pictures = PICTURES(index);
    for (uint block = item; block < BLOCKS; block += ITEMS)
        leading[block] = trailing[block] = UINT_MAX;

    Cost best[BLOCKS];
    UNROLL for (int block = 0; block < BLOCKS; block++) best[block] = ~(Cost)0;
    for (uint start = 0; start < POSITIONS; start += RUN) {
        prepare_run(&search, pictures, start);
        for (uint step = item; step < min(POSITIONS - start, (uint)RUN); step += ITEMS) {
            uint cells[STEP][16], rank = rank_of(start + step);
            Cost costs[BLOCKS];
            find_cells(&search, step, cells);
            UNROLL for (int i = 0; i < 16; i++) costs[FIRST_4X4 + i] = (Cost)cells[0][i] << 16;
            sum_blocks(costs);
            UNROLL for (int block = 0; block < BLOCKS; block++) {
                best[block] = min(best[block], costs[block] + rank);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLL for (int block = 0; block < BLOCKS; block++) {
        atomic_min(&leading[block], (uint)(best[block] >> 8 * DEEP));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#if DEEP
    UNROLL for (int block = 0; block < BLOCKS; block++) {
        atomic_min(&trailing[block],
                   best[block] >> 8 == leading[block] ? (uint)best[block] & 255 : 255);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    for (uint block = item; block < BLOCKS; block += ITEMS) {
        Cost key = (Cost)leading[block] << 8 * DEEP | (DEEP ? trailing[block] : 0);
        int2 offset = offset_of(key & 0xffff);
        vstore3((int3)(offset.x, offset.y, (int)(key >> 16)), index * BLOCKS + block, vectors);
    }
}
