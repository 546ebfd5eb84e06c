/* conv2d's own versions. What it shares with separable-conv is in common/filter. */
#ifndef CONV2D_H
#define CONV2D_H

#include "filter/plan.h"

bool conv2d_base(const pb_Problem *problem, void *output, pb_Error *error);
void conv2d_opencl_base(const pb_Problem *problem, pb_Plan *plan);
void conv2d_opencl_base_tex(const pb_Problem *problem, pb_Plan *plan);
void conv2d_opencl_vector(const pb_Problem *problem, pb_Plan *plan);

#endif
