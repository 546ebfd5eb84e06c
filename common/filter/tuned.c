#include "tuned_gpu.h"

void pb_PlanTunedFilter(const pb_Problem *problem, pb_Plan *plan) {
    const pb_Filter *filter = problem->data;
    bool fits = pb_FitsGpuShape(filter, plan->device);
    bool gpu = pb_NamedSetting(plan, "shape", fits ? "cpu gpu" : "cpu",
                               fits && plan->device->type != PB_CPU);
    (gpu ? pb_PlanTunedGpuFilter : pb_PlanTunedCpuFilter)(filter, plan);
}
