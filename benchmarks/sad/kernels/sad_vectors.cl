/* Each block's best offset, with one work-item for each macroblock. */
typedef int Cost;

#include "sad_cell.cl"
#include "sad_sums.cl"

__kernel void mb_vectors_calc(__global int *vectors, __global const ushort *frame, int columns,
                              int rows, REFERENCE reference) {
    int2 macroblock = (int2)(get_global_id(0), get_global_id(1));
    if (macroblock.x >= columns || macroblock.y >= rows)
        return;

    /* A key is a cost, of up to 24 bits, above the offset's |dx| + |dy|. Offsets come in order, so
     * equal keys stay with the first. */
    uint best_keys[BLOCKS];
    int best_positions[BLOCKS];
    for (int block = 0; block < BLOCKS; block++)
        best_keys[block] = UINT_MAX;

    for (int position = 0; position < MAX_POS; position++) {
        int2 offset = offset_at(position);
        int costs[BLOCKS];
        for (int i = 0; i < 16; i++)
            costs[FIRST_4X4 + i] = cell_cost(frame, reference, (int2)(columns, rows) * 16,
                                             macroblock * 16 + (int2)(i % 4, i / 4) * 4, offset);
        sum_blocks(costs);
        for (int block = 0; block < BLOCKS; block++) {
            uint key = (uint)costs[block] << 8 | (abs(offset.x) + abs(offset.y));
            if (key < best_keys[block]) {
                best_keys[block] = key;
                best_positions[block] = position;
            }
        }
    }

    vectors += ((size_t)macroblock.y * columns + macroblock.x) * BLOCKS * 3;
    for (int block = 0; block < BLOCKS; block++, vectors += 3) {
        vectors[0] = offset_at(best_positions[block]).x;
        vectors[1] = offset_at(best_positions[block]).y;
        vectors[2] = best_keys[block] >> 8;
    }
}
