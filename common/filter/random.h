/* The content of `random:` datasets. It depends on the seed and pattern, and not on the machine. */
#ifndef PB_FILTER_RANDOM_H
#define PB_FILTER_RANDOM_H

#include "filter.h"

void pb_MakeRandomWeights(const pb_Problem *problem, pb_Filter *filter, bool symmetric);

/* `count` values of the image from value `first` on, before they are rounded to its type. */
void pb_MakeRandomValues(const pb_Problem *problem, size_t first, size_t count, float *values);

#endif
