#include <parboil/shape.h>

bool pb_WantsGpuShape(pb_Plan *plan, bool fits) {
    return pb_NamedSetting(plan, "shape", fits ? "cpu gpu" : "cpu",
                           fits && plan->device->type != PB_CPU);
}

int pb_WidestGroup(const pb_Device *device) {
    return (int)PB_MIN(PB_MIN(device->max_group, device->max_items[0]), 1024);
}

bool pb_HasPtx(const pb_Device *device) {
    return device->ptx_target >= 80;
}
