/* The settings are the axes of the Nexus 5 study, github.com/mvitez/OpenCLconv. */
#include "conv2d.h"

void conv2d_opencl_vector(const pb_Problem *problem, pb_Plan *plan) {
    const pb_Filter *filter = problem->data;
    int lanes = pb_IntegerSetting(plan, "vector", "1 4 16", 4);
    pb_Storage storage = pb_NamedSetting(plan, "storage", "buffer image", PB_IN_BUFFER);
    plan->source = "conv2d_vector.cl";
    pb_Define(plan, "LANES", lanes);
    pb_Define(plan, "UNROLL", pb_NamedSetting(plan, "unroll", "none rows all", 1));
    pb_Define(plan, "PARTIAL_SUMS", pb_IntegerSetting(plan, "partial_sums", "1 2 4", 1));

    pb_FilterBuffers buffers = pb_BeginFilterPlan(plan, filter, storage, 1);
    pb_Launch launch = pb_FilterLaunch(plan, filter, &buffers, "conv2d_vector");
    launch.global[0] = PB_DIVIDE_UP(buffers.values, lanes);
    launch.global[1] = plan->band.rows;
    /* A width of 0 leaves the local size to the driver. */
    launch.local[0] = pb_IntegerSetting(plan, "local_width", "0 1 4 8 16 32 64", 16);
    if (launch.local[0])
        launch.local[1] = pb_IntegerSetting(plan, "local_height", "1 2 4 8 16", 4);
    pb_AddLaunch(plan, launch);
}
