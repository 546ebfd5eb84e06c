#include "separable.h"

static void plan_with(pb_Storage storage, const pb_Filter *filter, pb_Plan *plan) {
    plan->source = "separable_base.cl";
    pb_FilterBuffers buffers = pb_BeginFilterPlan(plan, filter, storage, 1);
    uint64_t size = sizeof(float) * (uint64_t)buffers.values * buffers.slice.rows;
    pb_Argument transposed = pb_AddScratch(plan, "transposed", size);

    pb_FilterBuffers rows = buffers, columns = buffers;
    rows.output = columns.input = transposed;
    pb_AddFilterGrid(plan, pb_FilterLaunch(plan, filter, &rows, "filter_rows"), buffers.values,
                     buffers.slice.rows);
    pb_AddFilterGrid(plan, pb_FilterLaunch(plan, filter, &columns, "filter_columns"),
                     plan->band.rows, buffers.values);
}

void separable_opencl_base(const pb_Problem *problem, pb_Plan *plan) {
    plan_with(PB_IN_BUFFER, problem->data, plan);
}

void separable_opencl_base_tex(const pb_Problem *problem, pb_Plan *plan) {
    plan_with(PB_IN_IMAGE, problem->data, plan);
}
