/* The table in three steps, with Parboil's interface: the 4x4 blocks from the pixels, then the
 * blocks up to 8x8 from those, then the rest. Only global ids are used, so any local size will do.
 *
 * The table has a row of MAX_POS_PADDED costs for each block. Rows go by shape, then by macroblock,
 * then by block. */
#include "sad_blocks.cl"
#include "sad_cell.cl"

/* Work-items that share a row in the two summing kernels. */
#define SUM_ITEMS 32

/* The first row of a macroblock's `count` blocks of the shape that starts with block `first`. */
__global ushort *shape_rows(__global ushort *table, int macroblocks, int macroblock, int first,
                            int count) {
    return table + ((size_t)first * macroblocks + (size_t)macroblock * count) * MAX_POS_PADDED;
}

/* CEIL_POS items across take one 4x4 block, POS_PER_THREAD offsets each. */
__kernel void mb_sad_calc(__global ushort *table, __global const ushort *frame, int columns,
                          int rows, REFERENCE reference) {
    int2 cell = (int2)(get_global_id(0) / CEIL_POS, get_global_id(1));
    int macroblock = cell.y / 4 * columns + cell.x / 4;
    __global ushort *costs = shape_rows(table, columns * rows, macroblock, FIRST_4X4, 16) +
                             (cell.y % 4 * 4 + cell.x % 4) * MAX_POS_PADDED;

    int first = get_global_id(0) % CEIL_POS * POS_PER_THREAD;
    for (int position = first; position < min(first + POS_PER_THREAD, MAX_POS); position++)
        costs[position] =
            cell_cost(frame, reference, (int2)(columns, rows) * 16, cell * 4, offset_at(position));
}

/* Four blocks in a square, `across` rows apart from top to bottom, give two wide blocks, which are
 * `across / 2` rows apart, two tall blocks and the whole square. */
void sum_square(__global const ushort *parts, int across, __global ushort *wide,
                __global ushort *tall, __global ushort *whole) {
    for (int position = get_global_id(0) % SUM_ITEMS; position < MAX_POS; position += SUM_ITEMS) {
        int top_left = parts[position];
        int top_right = parts[MAX_POS_PADDED + position];
        int bottom_left = parts[across * MAX_POS_PADDED + position];
        int bottom_right = parts[(across + 1) * MAX_POS_PADDED + position];
        wide[position] = top_left + top_right;
        wide[across / 2 * MAX_POS_PADDED + position] = bottom_left + bottom_right;
        tall[position] = top_left + bottom_left;
        tall[MAX_POS_PADDED + position] = top_right + bottom_right;
        whole[position] = top_left + top_right + bottom_left + bottom_right;
    }
}

/* Four rows of items take the four quarters of a macroblock. */
__kernel void larger_sad_calc_8(__global ushort *table, int columns, int rows) {
    int count = columns * rows;
    int macroblock = get_global_id(1) / 4 * columns + get_global_id(0) / SUM_ITEMS;
    int x = get_global_id(1) % 2, y = get_global_id(1) / 2 % 2;
    sum_square(
        shape_rows(table, count, macroblock, FIRST_4X4, 16) + (8 * y + 2 * x) * MAX_POS_PADDED, 4,
        shape_rows(table, count, macroblock, FIRST_4X8, 8) + (4 * y + x) * MAX_POS_PADDED,
        shape_rows(table, count, macroblock, FIRST_8X4, 8) + (4 * y + 2 * x) * MAX_POS_PADDED,
        shape_rows(table, count, macroblock, FIRST_8X8, 4) + (2 * y + x) * MAX_POS_PADDED);
}

__kernel void larger_sad_calc_16(__global ushort *table, int columns, int rows) {
    int count = columns * rows;
    int macroblock = get_global_id(1) * columns + get_global_id(0) / SUM_ITEMS;
    sum_square(shape_rows(table, count, macroblock, FIRST_8X8, 4), 2,
               shape_rows(table, count, macroblock, FIRST_8X16, 2),
               shape_rows(table, count, macroblock, FIRST_16X8, 2),
               shape_rows(table, count, macroblock, FIRST_16X16, 1));
}
