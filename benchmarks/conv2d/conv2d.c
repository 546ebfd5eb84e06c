#include "conv2d.h"

static const pb_Version versions[] = {
    {"base", "Plain C on one thread", .compute = conv2d_base},
    {"cpu", "Vectorised C on all cores", .compute = pb_FilterOnAllCores},
    {"opencl_base", "One work-item for each value", .plan = conv2d_opencl_base, .in_bands = true},
    {"opencl_base_tex", "The same, reading through image2d_t", .plan = conv2d_opencl_base_tex,
     .in_bands = true},
    {"opencl_vector", "One kernel with settings for vector width, storage, unrolling and sums",
     .plan = conv2d_opencl_vector, .in_bands = true},
    {"opencl_tuned", "Register tiles, in a shape for CPUs and one for GPUs",
     .plan = pb_PlanTunedFilter, .in_bands = true},
};

static bool load(pb_Problem *problem, pb_Error *error) {
    return pb_LoadFilter(problem, false, error);
}

const pb_Benchmark pb_benchmark = {
    .name = "conv2d",
    .inputs = "image.npy mask.npy",
    .versions = versions,
    .version_count = PB_COUNT(versions),
    .options = pb_mask_options,
    .option_count = PB_COUNT(pb_mask_options),
    .trial_width = 300,
    .trial_height = 150,
    .load = load,
    .fill = pb_FillFilter,
    .verify = pb_VerifyFilter,
    .write = pb_WriteFilter,
};
