/* The definition of conv2d. */
#include "conv2d.h"

static float sum_window(const pb_Filter *filter, int y, int x, int channel) {
    float sum = 0;
    for (int v = 0; v < filter->mask_height; v++)
        for (int u = 0; u < filter->mask_width; u++) {
            float value = pb_InputValue(filter, y + v - filter->top, x + u - filter->left, channel);
            sum = pb_AddTap(filter, sum, filter->weights[v * filter->mask_width + u], value);
        }
    return sum;
}

bool conv2d_base(const pb_Problem *problem, void *output, pb_Error *) {
    const pb_Filter *filter = problem->data;
    for (int y = 0; y < filter->out_height; y++)
        for (int x = 0; x < filter->out_width; x++)
            for (int channel = 0; channel < filter->channels; channel++) {
                float sum = sum_window(filter, y, x, channel);
                pb_StoreSums(filter, &sum, y, x * filter->channels + channel, 1, output);
            }
    return true;
}
