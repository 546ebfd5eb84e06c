#include "separable.h"

static const pb_Version versions[] = {
    {"base", "Plain C on one thread", .compute = separable_base},
    {"cpu", "Vectorised C on all cores", .compute = pb_FilterOnAllCores},
    {"opencl_base", "Two passes, each writing transposed", .plan = separable_opencl_base,
     .in_bands = true},
    {"opencl_base_tex", "The same, reading through image2d_t", .plan = separable_opencl_base_tex,
     .in_bands = true},
    {"opencl_tuned", "Both passes fused, in a shape for CPUs and one for GPUs",
     .plan = pb_PlanTunedFilter, .in_bands = true},
};

static bool load(pb_Problem *problem, pb_Error *error) {
    return pb_LoadFilter(problem, true, error);
}

const pb_Benchmark pb_benchmark = {
    .name = "separable-conv",
    .inputs = "image.npy row.npy column.npy",
    .versions = versions,
    .version_count = PB_COUNT(versions),
    .options = pb_separable_options,
    .option_count = PB_COUNT(pb_separable_options),
    .trial_width = 300,
    .trial_height = 150,
    .load = load,
    .fill = pb_FillFilter,
    .verify = pb_VerifyFilter,
    .write = pb_WriteFilter,
};
