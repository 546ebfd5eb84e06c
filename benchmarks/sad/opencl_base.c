/* Versions `opencl_base` and `opencl_base_tex`. The table's kernels, their arguments, sizes and
 * defines are Parboil's, so that kernels written for Parboil run in their place. */
#include "sad.h"

enum { POSITIONS_PER_ITEM = 18, ROW_ALIGNMENT = 8, SUM_ITEMS = 32 };

static void define_search(const sad_Problem *sad, pb_Plan *plan) {
    pb_Define(plan, "SEARCH_RANGE", sad->range);
    pb_Define(plan, "SEARCH_DIMENSION", sad->span);
    pb_Define(plan, "MAX_POS", sad->positions);
}

static void plan_table(const sad_Problem *sad, pb_Plan *plan, pb_Argument reference) {
    int pitch = PB_ROUND_UP(sad->positions, ROW_ALIGNMENT);
    int cell_items = PB_DIVIDE_UP(sad->positions, POSITIONS_PER_ITEM);
    plan->source = "sad_table.cl";
    plan->layout = (pb_Layout){SAD_BY_SHAPE, pitch};
    define_search(sad, plan);
    pb_Define(plan, "MAX_POS_PADDED", pitch);
    pb_Define(plan, "POS_PER_THREAD", POSITIONS_PER_ITEM);
    pb_Define(plan, "CEIL_POS", cell_items);
    pb_Define(plan, "THREADS_W", 1);
    pb_Define(plan, "THREADS_H", 1);

    pb_Argument frame = pb_AddInput(plan, "frame", sad->frame, sad_picture_size(sad));
    pb_Argument table = pb_AddOutput(plan, "table", sad_result_size(sad, sad->rows, plan->layout));
    pb_Argument across = pb_Int(sad->columns), down = pb_Int(sad->rows);
    size_t columns = sad->columns, rows = sad->rows, cells = SAD_SIDE / SAD_CELL;
    pb_AddLaunch(plan, (pb_Launch){.kernel = "mb_sad_calc",
                                   .global = {cell_items * cells * columns, cells * rows},
                                   .local = {cell_items, 1},
                                   .arguments = {table, frame, across, down, reference}});
    pb_AddLaunch(plan, (pb_Launch){.kernel = "larger_sad_calc_8",
                                   .global = {SUM_ITEMS * columns, 4 * rows},
                                   .local = {SUM_ITEMS, 4},
                                   .arguments = {table, across, down}});
    pb_AddLaunch(plan, (pb_Launch){.kernel = "larger_sad_calc_16",
                                   .global = {SUM_ITEMS * columns, rows},
                                   .local = {SUM_ITEMS, 1},
                                   .arguments = {table, across, down}});
}

static void plan_vectors(const sad_Problem *sad, pb_Plan *plan, pb_Argument reference) {
    plan->source = "sad_vectors.cl";
    define_search(sad, plan);
    pb_Argument frame = pb_AddInput(plan, "frame", sad->frame, sad_picture_size(sad));
    pb_Argument vectors =
        pb_AddOutput(plan, "vectors", sad_result_size(sad, sad->rows, plan->layout));
    pb_AddLaunch(plan, (pb_Launch){.kernel = "mb_vectors_calc",
                                   .global = {sad->columns, sad->rows},
                                   .local = {8, 4},
                                   .arguments = {vectors, frame, pb_Int(sad->columns),
                                                 pb_Int(sad->rows), reference}});
}

void sad_opencl_base(const pb_Problem *problem, pb_Plan *plan) {
    const sad_Problem *sad = problem->data;
    pb_Argument reference = pb_AddInput(plan, "reference", sad->reference, sad_picture_size(sad));
    (sad->mode == SAD_TABLE ? plan_table : plan_vectors)(sad, plan, reference);
}

void sad_opencl_base_tex(const pb_Problem *problem, pb_Plan *plan) {
    const sad_Problem *sad = problem->data;
    if (sad->mode == SAD_VECTORS) {
        pb_Skip(plan, "opencl_base_tex makes tables only; opencl_base has --mode vectors");
        return;
    }
    pb_Define(plan, "REFERENCE_IS_IMAGE", 1);
    pb_Buffer image = {.name = "reference",
                       .role = PB_INPUT,
                       .size = sad_picture_size(sad),
                       .data = sad->reference,
                       .width = sad->width,
                       .height = sad->height,
                       .format = {CL_R, CL_UNSIGNED_INT16}};
    plan_table(sad, plan, pb_AddBuffer(plan, image));
}
