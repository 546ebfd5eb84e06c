/* Where a block lies in its macroblock, and its costs in a result. */
#include "sad.h"

sad_Block sad_block(int index) {
    static const struct {
        int height, width;
    } shapes[] = {{16, 16}, {8, 16}, {16, 8}, {8, 8}, {4, 8}, {8, 4}, {4, 4}};

    sad_Block block = {};
    for (int shape = 0; index >= block.first + block.count; shape++) {
        block.first += block.count;
        block.width = shapes[shape].width;
        block.height = shapes[shape].height;
        block.count = (SAD_SIDE / block.width) * (SAD_SIDE / block.height);
    }
    int along = (index - block.first) * block.width;
    block.x = along % SAD_SIDE;
    block.y = along / SAD_SIDE * block.height;
    return block;
}

static size_t pitch_of(const sad_Problem *sad, pb_Layout layout) {
    return layout.pitch ? layout.pitch : (size_t)sad->positions;
}

uint64_t sad_picture_size(const sad_Problem *sad) {
    return (uint64_t)sad->width * sad->height * sizeof(uint16_t);
}

/* An interleaved table is an array whose indices are, from the outside in:
 *
 *     macroblock / lanes, position / 4, slot, macroblock % lanes / 2, position % 4, macroblock % 2
 *
 * The last three make up one SIMD vector, in the order in which x86's packing leaves it. */
enum { STEP = 4, PAIR = 2 };

static const uint8_t block_in_slot[SAD_BLOCKS] = {
    25, 26, 29, 30, 9,  11, 17, 18, 5, /* The top left quarter */
    27, 28, 31, 32, 10, 12, 19, 20, 6, /* Top right */
    33, 34, 37, 38, 13, 15, 21, 22, 7, /* Bottom left */
    35, 36, 39, 40, 14, 16, 23, 24, 8, /* Bottom right */
    1,  2,  3,  4,  0,                 /* The larger blocks */
};

static size_t interleaved_group_length(const sad_Problem *sad, size_t lanes) {
    return lanes * SAD_BLOCKS * PB_ROUND_UP(sad->positions, STEP);
}

static void gather_row(const sad_Problem *sad, const pb_Result *result, size_t macroblock,
                       int block, uint16_t *row) {
    size_t lanes = result->layout.pitch, lane = macroblock % lanes, slot = 0;
    while (block_in_slot[slot] != block)
        slot++;
    const uint16_t *costs = (const uint16_t *)result->data +
                            macroblock / lanes * interleaved_group_length(sad, lanes) +
                            (slot * lanes + lane - lane % PAIR) * STEP + lane % PAIR;
    int position = 0;
    for (; position + STEP < sad->positions; position += STEP, costs += SAD_BLOCKS * lanes * STEP)
        for (int i = 0; i < STEP; i++)
            row[position + i] = costs[i * PAIR];
    row[position] = costs[0]; /* An odd square is one more than a multiple of four. */
}

uint64_t sad_result_size(const sad_Problem *sad, int rows, pb_Layout layout) {
    uint64_t macroblocks = (uint64_t)sad->columns * rows;
    if (sad->mode == SAD_VECTORS)
        return macroblocks * SAD_BLOCKS * sizeof(sad_Vector);
    if (layout.order == SAD_INTERLEAVED)
        return PB_DIVIDE_UP(macroblocks, layout.pitch) *
               interleaved_group_length(sad, layout.pitch) * sizeof(uint16_t);
    return macroblocks * SAD_BLOCKS * pitch_of(sad, layout) * sizeof(uint16_t);
}

const uint16_t *sad_table_row(const sad_Problem *sad, const pb_Result *result, size_t macroblock,
                              int block, uint16_t spare[SAD_MAX_POSITIONS]) {
    if (result->layout.order == SAD_INTERLEAVED) {
        gather_row(sad, result, macroblock, block, spare);
        return spare;
    }
    size_t row = macroblock * SAD_BLOCKS + block;
    if (result->layout.order == SAD_BY_SHAPE) {
        sad_Block shape = sad_block(block);
        size_t macroblocks = (size_t)sad->columns * result->band.rows;
        row = shape.first * macroblocks + macroblock * shape.count + (block - shape.first);
    }
    return (const uint16_t *)result->data + row * pitch_of(sad, result->layout);
}
