/* separable-conv's own versions. What it shares with conv2d is in common/filter. */
#ifndef SEPARABLE_H
#define SEPARABLE_H

#include "filter/plan.h"

bool separable_base(const pb_Problem *problem, void *output, pb_Error *error);
void separable_opencl_base(const pb_Problem *problem, pb_Plan *plan);
void separable_opencl_base_tex(const pb_Problem *problem, pb_Plan *plan);

#endif
