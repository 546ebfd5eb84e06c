/* Most separable filters are their own mirror image, as a blur is, or its negative, as a derivative
 * is. Folding adds the two values under opposite weights first. That turns half the multiply-adds
 * into additions, which many cores do beside them. */
#include "tuned_cpu.h"

#include <math.h>

/* Whether every weight is zero, or has a size in this range. */
static bool weights_within(const pb_Filter *filter, float least, float most) {
    for (int tap = 0; tap < filter->taps; tap++) {
        float size = fabsf(filter->weights[tap]);
        if (size != 0 && !(size >= least && size <= most))
            return false;
    }
    return true;
}

bool pb_HasModerateWeights(const pb_Filter *filter) {
    return weights_within(filter, 0x1p-125f, 0x1p20f);
}

/* Folding a column halves the row's weights and doubles the column's. For moderate ones both are
 * exact, and what the halved sums lose to denormals is well within the error bound. The sum of two
 * f32 pixels could overflow where their weighted sum does not. */
pb_Folds pb_PossibleFolds(const pb_Filter *filter) {
    if (!pb_HasModerateWeights(filter))
        return (pb_Folds){0, 0};
    return (pb_Folds){filter->type == PB_F32 ? 0 : filter->row_symmetry, filter->column_symmetry};
}

int pb_DistinctWeights(const pb_Filter *filter, pb_Folds folds) {
    return filter->taps - (folds.row ? filter->mask_width / 2 : 0) -
           (folds.column ? filter->mask_height / 2 : 0);
}

/* Moving the column's first weight into the row rounds each weight once more. The error bound has
 * room for that, but wider results would show it where whole weights give whole sums. With such
 * weights and pixels, no product overflows or is denormal. */
bool pb_CanHaveUnitColumn(const pb_Filter *filter) {
    return filter->separable && filter->type != PB_F32 && filter->out_type == filter->type &&
           filter->weights[filter->mask_width] != 0 && weights_within(filter, 0x1p-30f, 0x1p20f);
}

pb_Folds pb_SetFolds(const pb_Filter *filter, pb_Plan *plan, pb_Folds folds, bool pays) {
    bool builtin = pays && pb_HasSeparateAdders(plan->device);
    if ((filter->row_symmetry || filter->column_symmetry) &&
        !pb_IntegerSetting(plan, "fold", "0 1", builtin))
        folds = (pb_Folds){0, 0};
    pb_Define(plan, "ROW_SYMMETRY", folds.row);
    pb_Define(plan, "COLUMN_SYMMETRY", folds.column);
    return folds;
}
