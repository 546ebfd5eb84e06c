/* Where a block lies in its macroblock, and its costs in a result. */
#include "sad.h"

sad_Block sad_block(int index) {
    static const struct {
        int height, width;
    } shapes[] = {{16, 16}, {8, 16}, {16, 8}, {8, 8}, {4, 8}, {8, 4}, {4, 4}};

    sad_Block block = {0};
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

uint64_t sad_result_size(const sad_Problem *sad, int rows, pb_Layout layout) {
    uint64_t block_size =
        sad->mode == SAD_TABLE ? pitch_of(sad, layout) * sizeof(uint16_t) : sizeof(sad_Vector);
    return block_size * SAD_BLOCKS * sad->columns * rows;
}

const uint16_t *sad_table_row(const sad_Problem *sad, const pb_Result *result, size_t macroblock,
                              int block) {
    size_t row = macroblock * SAD_BLOCKS + block;
    if (result->layout.order == SAD_BY_SHAPE) {
        sad_Block shape = sad_block(block);
        size_t macroblocks = (size_t)sad->columns * result->band.rows;
        row = shape.first * macroblocks + macroblock * shape.count + (block - shape.first);
    }
    return (const uint16_t *)result->data + row * pitch_of(sad, result->layout);
}
