#include "conv2d.h"

static void plan_with(pb_Storage storage, const pb_Filter *filter, pb_Plan *plan) {
    plan->source = "conv2d_base.cl";
    pb_FilterBuffers buffers = pb_BeginFilterPlan(plan, filter, storage, 1);
    pb_Launch launch = pb_FilterLaunch(plan, filter, &buffers, "conv2d");
    pb_AddFilterGrid(plan, launch, buffers.values, plan->band.rows);
}

void conv2d_opencl_base(const pb_Problem *problem, pb_Plan *plan) {
    plan_with(PB_IN_BUFFER, problem->data, plan);
}

void conv2d_opencl_base_tex(const pb_Problem *problem, pb_Plan *plan) {
    plan_with(PB_IN_IMAGE, problem->data, plan);
}
