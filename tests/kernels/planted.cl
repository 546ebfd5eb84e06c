/* A kernel for `sad --mode vectors` that is right, unless -DBUG=NAME plants one of these. */
enum {
    NO_BUG,
    RIGHT_EDGE_OFF_BY_ONE,
    TOP_EDGE_UNCLAMPED,
    COST_OVERFLOWS,
    PIXELS_SIGNED,
    LAST_OFFSET_MISSED,
    TIES_GO_TO_THE_LAST,
    THIRD_COLUMN_UNWRITTEN,
    WRITE_PAST_THE_END,
    WRITE_BEFORE_THE_START,
    MISSING_BARRIER,
};

#ifndef BUG
#define BUG NO_BUG
#endif

#define SPAN (2 * SEARCH_RANGE + 1)
#define BLOCKS 41

typedef struct {
    int x, y, width, height;
} Block;

Block block_at(int index) {
    const int widths[] = {16, 16, 8, 8, 8, 4, 4}, heights[] = {16, 8, 16, 8, 4, 8, 4};
    int shape = 0;
    for (; index >= 256 / (widths[shape] * heights[shape]); shape++)
        index -= 256 / (widths[shape] * heights[shape]);
    int across = 16 / widths[shape];
    Block block = {index % across * widths[shape], index / across * heights[shape], widths[shape],
                   heights[shape]};
    return block;
}

int value_of(ushort pixel) {
    return BUG == PIXELS_SIGNED ? (short)pixel : pixel;
}

int reference_at(__global const ushort *reference, int width, int height, int x, int y) {
    if (BUG == TOP_EDGE_UNCLAMPED && y < 0)
        return 0;
    x = clamp(x, 0, width - (BUG == RIGHT_EDGE_OFF_BY_ONE ? 2 : 1));
    return value_of(reference[clamp(y, 0, height - 1) * width + x]);
}

void search(__global int *vector, __global const ushort *frame, __global const ushort *reference,
            int width, int height, Block block) {
    uint best = UINT_MAX;
    for (int position = 0; position < SPAN * SPAN - (BUG == LAST_OFFSET_MISSED); position++) {
        int dx = position % SPAN - SEARCH_RANGE, dy = position / SPAN - SEARCH_RANGE;
        uint cost = 0;
        for (int y = block.y; y < block.y + block.height; y++)
            for (int x = block.x; x < block.x + block.width; x++)
                cost += abs(value_of(frame[y * width + x]) -
                            reference_at(reference, width, height, x + dx, y + dy));
        if (BUG == COST_OVERFLOWS)
            cost = (ushort)cost;
        uint key = cost << 8 | (abs(dx) + abs(dy));
        if (key < best || (BUG == TIES_GO_TO_THE_LAST && key == best)) {
            best = key;
            vector[0] = dx;
            vector[1] = dy;
            vector[2] = cost;
        }
    }
}

__kernel void mb_vectors_calc(__global int *vectors, __global const ushort *frame, int columns,
                              int rows, __global const ushort *reference) {
    __local Block blocks[BLOCKS];
    if (get_local_id(0) == 0 && get_local_id(1) == 0)
        for (int index = 0; index < BLOCKS; index++)
            blocks[index] = block_at(index);
    if (BUG != MISSING_BARRIER)
        barrier(CLK_LOCAL_MEM_FENCE);

    int column = get_global_id(0), row = get_global_id(1);
    if (column >= columns || row >= rows || (BUG == THIRD_COLUMN_UNWRITTEN && column == 2))
        return;
    __global int *own = vectors + (row * columns + column) * BLOCKS * 3;
    for (int index = 0; index < BLOCKS; index++) {
        Block block = blocks[index];
        block.x += 16 * column;
        block.y += 16 * row;
        search(own + 3 * index, frame, reference, 16 * columns, 16 * rows, block);
    }
    if (BUG == WRITE_PAST_THE_END && column == columns - 1 && row == rows - 1)
        own[3 * BLOCKS] = 0;
    if (BUG == WRITE_BEFORE_THE_START && own == vectors)
        own[-1] = 0;
}
