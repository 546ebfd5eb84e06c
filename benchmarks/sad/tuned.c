/* Version `opencl_tuned`: a band's buffers, and the choice of the kernel's shape. */
#include "tuned.h"

static pb_Argument add_rows(const sad_Problem *sad, pb_Plan *plan, const char *name,
                            const uint16_t *picture, int top, int bottom) {
    return pb_AddInput(plan, name, picture + (size_t)top * sad->width,
                       (uint64_t)(bottom - top) * sad->width * sizeof *picture);
}

static sad_Inputs add_inputs(const sad_Problem *sad, pb_Plan *plan) {
    int top = plan->band.first * SAD_SIDE, bottom = top + plan->band.rows * SAD_SIDE;
    /* Whole macroblocks keep the buffer's start aligned, so that a CPU device need not copy it. */
    int reach = PB_ROUND_UP(sad->range, SAD_SIDE);
    int first = PB_MAX(top - reach, 0), end = PB_MIN(bottom + reach, sad->height);
    sad_Inputs inputs = {.above = pb_Int(top - first), .height = pb_Int(end - first)};
    inputs.frame = add_rows(sad, plan, "frame", sad->frame, top, bottom);
    inputs.reference = add_rows(sad, plan, "reference", sad->reference, first, end);
    return inputs;
}

pb_Argument sad_add_result(const sad_Problem *sad, pb_Plan *plan) {
    return pb_AddOutput(plan, sad->mode == SAD_TABLE ? "table" : "vectors",
                        sad_result_size(sad, plan->band.rows, plan->layout));
}

void sad_opencl_tuned(const pb_Problem *problem, pb_Plan *plan) {
    const sad_Problem *sad = problem->data;
    sad_Inputs inputs = add_inputs(sad, plan);
    pb_Define(plan, "RANGE", sad->range);
    pb_Define(plan, "DEEP", !sad->fits_bytes);
    bool gpu = pb_WantsGpuShape(plan, sad_fits_gpu(sad, plan->device));
    (gpu ? sad_plan_gpu : sad_plan_cpu)(sad, &inputs, plan);
}
