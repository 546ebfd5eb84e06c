/* Version `base`: the definition, in plain C on one thread. */
#include "sad.h"

#include <stdlib.h>

enum { CELLS = SAD_SIDE / SAD_CELL };

/* The cost of the cell whose corner is at (left, top) in the frame. */
static int cell_cost(const sad_Problem *sad, int left, int top, int dx, int dy) {
    int cost = 0;
    for (int y = top; y < top + SAD_CELL; y++) {
        const uint16_t *frame = sad->frame + (size_t)y * sad->width;
        const uint16_t *reference =
            sad->reference + (size_t)PB_CLAMP(y + dy, 0, sad->height - 1) * sad->width;
        for (int x = left; x < left + SAD_CELL; x++)
            cost += abs(frame[x] - reference[PB_CLAMP(x + dx, 0, sad->width - 1)]);
    }
    return cost;
}

/* A block's cost is the sum of its cells' costs. */
static void block_costs(const sad_Problem *sad, const sad_Block blocks[SAD_BLOCKS], int left,
                        int top, int dx, int dy, int costs[SAD_BLOCKS]) {
    int cells[CELLS][CELLS];
    for (int y = 0; y < CELLS; y++)
        for (int x = 0; x < CELLS; x++)
            cells[y][x] = cell_cost(sad, left + x * SAD_CELL, top + y * SAD_CELL, dx, dy);

    for (int i = 0; i < SAD_BLOCKS; i++) {
        costs[i] = 0;
        for (int y = blocks[i].y; y < blocks[i].y + blocks[i].height; y += SAD_CELL)
            for (int x = blocks[i].x; x < blocks[i].x + blocks[i].width; x += SAD_CELL)
                costs[i] += cells[y / SAD_CELL][x / SAD_CELL];
    }
}

/* Offsets come in order, so a complete tie stays with the first. */
static bool is_better(sad_Vector candidate, sad_Vector best) {
    if (candidate.cost != best.cost)
        return candidate.cost < best.cost;
    return abs(candidate.dx) + abs(candidate.dy) < abs(best.dx) + abs(best.dy);
}

static void search(const sad_Problem *sad, const sad_Block blocks[SAD_BLOCKS], size_t macroblock,
                   void *output) {
    int left = (int)(macroblock % sad->columns) * SAD_SIDE;
    int top = (int)(macroblock / sad->columns) * SAD_SIDE;
    uint16_t *table = output;
    sad_Vector *vectors = output;

    for (int position = 0; position < sad->positions; position++) {
        int dx = position % sad->span - sad->range, dy = position / sad->span - sad->range;
        int costs[SAD_BLOCKS];
        block_costs(sad, blocks, left, top, dx, dy, costs);
        for (int i = 0; i < SAD_BLOCKS; i++) {
            size_t block = macroblock * SAD_BLOCKS + i;
            sad_Vector candidate = {dx, dy, costs[i]};
            if (sad->mode == SAD_TABLE)
                table[block * sad->positions + position] = (uint16_t)costs[i];
            else if (position == 0 || is_better(candidate, vectors[block]))
                vectors[block] = candidate;
        }
    }
}

bool sad_base(const pb_Problem *problem, void *output, pb_Error *) {
    const sad_Problem *sad = problem->data;
    sad_Block blocks[SAD_BLOCKS];
    for (int i = 0; i < SAD_BLOCKS; i++)
        blocks[i] = sad_block(i);
    for (size_t macroblock = 0; macroblock < (size_t)sad->columns * sad->rows; macroblock++)
        search(sad, blocks, macroblock, output);
    return true;
}
