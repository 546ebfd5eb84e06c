/* Compares a result with the reference, which is computed again one macroblock at a time. */
#include "sad.h"

#include <stdlib.h>
#include <string.h>

static void name_block(const sad_Problem *sad, const pb_Result *result, int macroblock, int index,
                       pb_Error *error) {
    sad_Block block = sad_block(index);
    pb_SetError(error, PB_MISMATCH, "macroblock row %d, column %d, block %d (%dx%d at x %d, y %d)",
                result->band.first + macroblock / sad->columns, macroblock % sad->columns, index,
                block.height, block.width, block.x, block.y);
}

static bool compare_costs(const sad_Problem *sad, const pb_Result *result, int macroblock,
                          const uint16_t *expected, pb_Error *error) {
    uint16_t spare[SAD_MAX_POSITIONS];
    for (int block = 0; block < SAD_BLOCKS; block++, expected += sad->positions) {
        const uint16_t *costs = sad_table_row(sad, result, macroblock, block, spare);
        if (memcmp(costs, expected, sad->positions * sizeof *costs) == 0)
            continue;
        int i = 0;
        while (costs[i] == expected[i])
            i++;
        name_block(sad, result, macroblock, block, error);
        return pb_Fail(error, PB_MISMATCH, "%s: the cost at dx %d, dy %d is %d, but should be %d",
                       error->message, i % sad->span - sad->range, i / sad->span - sad->range,
                       costs[i], expected[i]);
    }
    return true;
}

static bool compare_vectors(const sad_Problem *sad, const pb_Result *result, int macroblock,
                            const sad_Vector *expected, pb_Error *error) {
    const sad_Vector *found = (const sad_Vector *)result->data + (size_t)macroblock * SAD_BLOCKS;
    for (int block = 0; block < SAD_BLOCKS; block++, found++, expected++) {
        if (memcmp(found, expected, sizeof *found) == 0)
            continue;
        name_block(sad, result, macroblock, block, error);
        return pb_Fail(error, PB_MISMATCH,
                       "%s: the vector is dx %d, dy %d at cost %d, but should be dx %d, dy %d at "
                       "cost %d",
                       error->message, found->dx, found->dy, found->cost, expected->dx,
                       expected->dy, expected->cost);
    }
    return true;
}

static bool verify_macroblock(const sad_Problem *sad, const pb_Result *result, int macroblock,
                              void *expected, pb_Error *error) {
    if (!expected)
        return pb_Fail(error, PB_RUN_FAILED, "there is no memory left to verify the result in");
    sad_search(sad, macroblock % sad->columns, result->band.first + macroblock / sad->columns,
               expected);
    return sad->mode == SAD_TABLE ? compare_costs(sad, result, macroblock, expected, error)
                                  : compare_vectors(sad, result, macroblock, expected, error);
}

bool sad_verify(const pb_Problem *problem, const pb_Result *result, pb_Error *error) {
    const sad_Problem *sad = problem->data;
    int macroblocks = sad->columns * result->band.rows, first_wrong = macroblocks;
#pragma omp parallel
    {
        void *expected = malloc(problem->output_size / sad->rows / sad->columns);
        pb_Error fault;
        int wrong = macroblocks;
#pragma omp for schedule(monotonic : guided) nowait
        for (int i = 0; i < macroblocks; i++)
            if (i < wrong && !verify_macroblock(sad, result, i, expected, &fault))
                wrong = i;
        free(expected);
#pragma omp critical
        if (wrong < first_wrong) {
            first_wrong = wrong;
            *error = fault;
        }
    }
    return first_wrong == macroblocks && sad_compare_golden(problem, result, error);
}
