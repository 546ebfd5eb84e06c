/* The search of one macroblock, written so that the compiler vectorises it along dx. It is the
 * reference that results are verified against, and the heart of version `cpu`. */
#include "sad.h"

#include <stdlib.h>
#include <string.h>

/* A row of offsets is padded to whole vectors, so that no loop ends in scalar code. */
enum { LANES = 8, MAX_LENGTH = PB_ROUND_UP(SAD_MAX_SPAN, LANES) };

typedef struct {
    int32_t frame[SAD_SIDE][SAD_SIDE];
    int32_t window[SAD_MAX_SPAN + SAD_SIDE][MAX_LENGTH + SAD_SIDE]; /* Of the reference. */
    int32_t costs[SAD_BLOCKS][MAX_LENGTH];                          /* At one dy. */
} Search;

/* The two blocks that make up each block larger than a cell. */
static const uint8_t halves[SAD_FIRST_CELL][2] = {
    {1, 2},                                                                         /* 16x16 */
    {5, 6},   {7, 8},                                                               /* 8x16 */
    {5, 7},   {6, 8},                                                               /* 16x8 */
    {9, 11},  {10, 12}, {13, 15}, {14, 16},                                         /* 8x8 */
    {25, 26}, {27, 28}, {29, 30}, {31, 32}, {33, 34}, {35, 36}, {37, 38}, {39, 40}, /* 4x8 */
    {25, 29}, {26, 30}, {27, 31}, {28, 32}, {33, 37}, {34, 38}, {35, 39}, {36, 40}, /* 8x4 */
};

static int padded_span(const sad_Problem *sad) {
    return PB_ROUND_UP(sad->span, LANES);
}

static void load_pixels(const sad_Problem *sad, int left, int top, Search *search) {
    for (int y = 0; y < SAD_SIDE; y++)
        for (int x = 0; x < SAD_SIDE; x++)
            search->frame[y][x] = sad->frame[(size_t)(top + y) * sad->width + left + x];

    left -= sad->range;
    top -= sad->range;
    for (int y = 0; y < sad->span + SAD_SIDE - 1; y++) {
        const uint16_t *row =
            sad->reference + (size_t)PB_CLAMP(top + y, 0, sad->height - 1) * sad->width;
        for (int x = 0; x < padded_span(sad) + SAD_SIDE - 1; x++)
            search->window[y][x] = row[PB_CLAMP(left + x, 0, sad->width - 1)];
    }
}

/* Fills in `costs` for one row of offsets, counted from the top of the window. */
PB_VECTORISED static void find_costs(Search *search, int row, int length) {
    for (int cell = 0; cell < SAD_BLOCKS - SAD_FIRST_CELL; cell++) {
        int left = cell * SAD_CELL % SAD_SIDE, top = cell * SAD_CELL / SAD_SIDE * SAD_CELL;
        int32_t pixels[SAD_CELL][SAD_CELL];
        for (int y = 0; y < SAD_CELL; y++)
            memcpy(pixels[y], &search->frame[top + y][left], sizeof pixels[y]);
#pragma omp simd
        for (int i = 0; i < length; i++) {
            int32_t cost = 0;
#pragma GCC unroll 16
            for (int pixel = 0; pixel < SAD_CELL * SAD_CELL; pixel++) {
                int x = pixel % SAD_CELL, y = pixel / SAD_CELL;
                cost += abs(pixels[y][x] - search->window[row + top + y][left + x + i]);
            }
            search->costs[SAD_FIRST_CELL + cell][i] = cost;
        }
    }
    for (int block = SAD_FIRST_CELL - 1; block >= 0; block--) {
        const int32_t *one = search->costs[halves[block][0]];
        const int32_t *other = search->costs[halves[block][1]];
#pragma omp simd
        for (int i = 0; i < length; i++)
            search->costs[block][i] = one[i] + other[i];
    }
}

PB_VECTORISED static void store_costs(const sad_Problem *sad, const Search *search, int row,
                                      uint16_t *table) {
    int span = sad->span;
    for (int block = 0; block < SAD_BLOCKS; block++) {
        uint16_t *costs = &table[block * sad->positions + row * span];
        for (int i = 0; i < span; i++)
            costs[i] = (uint16_t)search->costs[block][i];
    }
}

/* A cost has 24 bits. Below it goes the place of dx in 0, -1, 1, -2, 2..., so that the least key of
 * a row is its best offset. */
PB_VECTORISED static void keep_best(const sad_Problem *sad, const Search *search, int row,
                                    sad_Vector *best) {
    int dy = row - sad->range, length = padded_span(sad);
    uint32_t places[MAX_LENGTH];
    for (int i = 0; i < length; i++) {
        int dx = i - sad->range;
        places[i] = i < sad->span ? (uint32_t)(2 * abs(dx) - (dx < 0)) : UINT32_MAX;
    }
    for (int block = 0; block < SAD_BLOCKS; block++) {
        uint32_t key = UINT32_MAX;
        for (int i = 0; i < length; i++)
            key = PB_MIN(key, (uint32_t)search->costs[block][i] << 8 | places[i]);
        int cost = (int)(key >> 8), place = (int)(key & UINT8_MAX), reach = (place + 1) / 2;
        sad_Vector *old = &best[block];
        if (row == 0 || cost < old->cost ||
            (cost == old->cost && reach + abs(dy) < abs(old->dx) + abs(old->dy)))
            *old = (sad_Vector){place % 2 ? -reach : reach, dy, cost};
    }
}

void sad_search(const sad_Problem *sad, int column, int row, void *result) {
    alignas(64) Search search;
    load_pixels(sad, column * SAD_SIDE, row * SAD_SIDE, &search);
    for (int i = 0; i < sad->span; i++) {
        find_costs(&search, i, padded_span(sad));
        if (sad->mode == SAD_TABLE)
            store_costs(sad, &search, i, result);
        else
            keep_best(sad, &search, i, result);
    }
}
