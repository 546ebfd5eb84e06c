/* The definition of separable-conv. It goes one column at a time, to need no image in between. */
#include "separable.h"

#include <stdlib.h>

/* `across` has room for the row pass's sums under one column of the output. */
static void filter_column(const pb_Filter *filter, int x, int channel, float *across,
                          void *output) {
    const float *row = filter->weights, *column = filter->weights + filter->mask_width;
    for (int y = 0; y < filter->out_height + filter->mask_height - 1; y++) {
        across[y] = 0;
        for (int u = 0; u < filter->mask_width; u++) {
            float value = pb_InputValue(filter, y - filter->top, x + u - filter->left, channel);
            across[y] = pb_AddTap(filter, across[y], row[u], value);
        }
    }
    for (int y = 0; y < filter->out_height; y++) {
        float sum = 0;
        for (int v = 0; v < filter->mask_height; v++)
            sum = pb_AddTap(filter, sum, column[v], across[y + v]);
        pb_StoreSums(filter, &sum, y, x * filter->channels + channel, 1, output);
    }
}

bool separable_base(const pb_Problem *problem, void *output, pb_Error *error) {
    const pb_Filter *filter = problem->data;
    float *across = calloc(filter->out_height + filter->mask_height, sizeof *across);
    if (!across)
        return pb_Fail(error, PB_RUN_FAILED, "there is not enough memory for the filter");
    for (int x = 0; x < filter->out_width; x++)
        for (int channel = 0; channel < filter->channels; channel++)
            filter_column(filter, x, channel, across, output);
    free(across);
    return true;
}
