#include "plan.h"

void pb_PlanTunedFilter(const pb_Problem *problem, pb_Plan *plan) {
    enum { CPU, GPU };
    int shape = pb_NamedSetting(plan, "shape", "cpu gpu", plan->device->type == PB_CPU ? CPU : GPU);
    if (shape == CPU)
        pb_PlanTunedCpuFilter(problem->data, plan);
    else
        pb_Skip(plan, "there is no GPU shape yet; use --settings shape=cpu");
}
