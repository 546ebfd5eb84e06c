#include <parboil/shape.h>

bool pb_WantsGpuShape(pb_Plan *plan, bool fits) {
    /* A CPU driver with no vectors of its own, as llvmpipe is, puts a work-item in each lane. */
    bool has_vectors = plan->device->type == PB_CPU && plan->device->float_lanes > 1;
    return pb_NamedSetting(plan, "shape", fits ? "cpu gpu" : "cpu", fits && !has_vectors);
}

int pb_WidestGroup(const pb_Device *device) {
    return (int)PB_MIN(PB_MIN(device->max_group, device->max_items[0]), 1024);
}

bool pb_HasPtx(const pb_Device *device) {
    return device->ptx_target >= 80;
}
