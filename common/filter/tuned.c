#include "tuned_cpu.h"
#include "tuned_gpu.h"

void pb_PlanTunedFilter(const pb_Problem *problem, pb_Plan *plan) {
    const pb_Filter *filter = problem->data;
    bool gpu = pb_WantsGpuShape(plan, pb_FitsGpuShape(filter, plan->device));
    (gpu ? pb_PlanTunedGpuFilter : pb_PlanTunedCpuFilter)(filter, plan);
}
