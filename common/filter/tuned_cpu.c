#include "plan.h"

void pb_PlanTunedCpuFilter(const pb_Filter *filter, pb_Plan *plan) {
    (void)filter;
    pb_Skip(plan, "there is no CPU shape yet");
}
