#include "sad_blocks.cl"

/* Fills in the larger blocks' costs from those of the 4x4 blocks. The file that includes this
 * one says what a Cost is. */
__attribute__((always_inline)) void sum_blocks(Cost *costs) {
#pragma unroll
    for (int i = 0; i < 8; i++) {
        costs[FIRST_4X8 + i] = costs[FIRST_4X4 + 2 * i] + costs[FIRST_4X4 + 2 * i + 1];
        int top = FIRST_4X4 + i / 4 * 8 + i % 4;
        costs[FIRST_8X4 + i] = costs[top] + costs[top + 4];
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        costs[FIRST_8X8 + i] = costs[FIRST_8X4 + 2 * i] + costs[FIRST_8X4 + 2 * i + 1];
#pragma unroll
    for (int i = 0; i < 2; i++) {
        costs[FIRST_8X16 + i] = costs[FIRST_8X8 + 2 * i] + costs[FIRST_8X8 + 2 * i + 1];
        costs[FIRST_16X8 + i] = costs[FIRST_8X8 + i] + costs[FIRST_8X8 + i + 2];
    }
    costs[FIRST_16X16] = costs[FIRST_8X16] + costs[FIRST_8X16 + 1];
}
