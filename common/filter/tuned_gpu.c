/* Choosing among the GPU shape's methods, and what they share. */
#include "tuned_gpu.h"

#define METHOD_NAMES "fft matrix march fused tile"
static const pb_GpuMethod *const methods[] = {&pb_gpu_fft, &pb_gpu_matrix, &pb_gpu_march,
                                              &pb_gpu_fused, &pb_gpu_tile};

enum { CACHE_LINE = 128, WIDEST_LOAD = 16, OTHER_ARGUMENTS_SIZE = 128 };

pb_Load pb_FilterLoad(const pb_Filter *filter, const pb_Device *device) {
    double values = (double)filter->out_width * filter->channels * filter->out_height;
    double each = values / device->compute_units;
    return each < 4e3 ? PB_TINY : each < 12e3 ? PB_SMALL : each < 100e3 ? PB_MEDIUM : PB_LARGE;
}

int pb_RowAlignment(const pb_Filter *filter) {
    int size = filter->width * filter->channels * (int)pb_types[filter->type].size;
    return PB_MIN(size & -size, WIDEST_LOAD);
}

static bool weights_fit_arguments(const pb_Filter *filter, const pb_Device *device) {
    return device->ptx_target && filter->taps * sizeof(float) + OTHER_ARGUMENTS_SIZE <=
                                     PB_MIN(device->max_arguments, 4096);
}

pb_Launch pb_LaunchWithMask(const pb_Plan *plan, const pb_Filter *filter,
                            const pb_FilterBuffers *buffers, const char *kernel) {
    pb_Launch launch = pb_FilterLaunch(plan, filter, buffers, kernel);
    if (weights_fit_arguments(filter, plan->device))
        launch.arguments[PB_FILTER_ARGUMENTS] =
            pb_Struct(filter->weights, filter->taps * sizeof(float));
    return launch;
}

void pb_SetTiles(pb_Launch *launch, int items, int across, int down) {
    launch->global[0] = (size_t)across * items;
    launch->global[1] = down;
    launch->local[0] = items;
    launch->needs_local = true;
}

/* The first that suits, else the last that fits, else -1. */
static int best_method(const pb_Filter *filter, const pb_Device *device) {
    int best = -1;
    for (int index = 0; index < (int)PB_COUNT(methods); index++) {
        if (!methods[index]->fits(filter, device))
            continue;
        best = index;
        if (methods[index]->suits && methods[index]->suits(filter, device))
            break;
    }
    return best;
}

bool pb_FitsGpuShape(const pb_Filter *filter, const pb_Device *device) {
    return best_method(filter, device) >= 0;
}

void pb_PlanTunedGpuFilter(const pb_Filter *filter, pb_Plan *plan) {
    const pb_Device *device = plan->device;
    int method =
        pb_NamedSetting(plan, "method", METHOD_NAMES, PB_MAX(best_method(filter, device), 0));
    if (!methods[method]->fits(filter, device)) {
        pb_SkipMethod(plan, METHOD_NAMES, method);
        return;
    }
    pb_FilterBuffers buffers = pb_BeginFilterPlan(
        plan, filter, PB_IN_BUFFER, CACHE_LINE / (int)pb_types[filter->out_type].size);
    pb_Define(plan, "SEPARABLE", filter->separable);
    pb_Define(plan, "ROW_ALIGNMENT", pb_RowAlignment(filter));
    pb_Define(plan, "WEIGHTS_AS_ARGUMENT", weights_fit_arguments(filter, device));
    pb_Define(plan, "PTX", pb_HasPtx(device));
    methods[method]->plan(filter, &buffers, plan);
}
