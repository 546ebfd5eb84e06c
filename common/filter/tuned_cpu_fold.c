/* Most separable filters are their own mirror image, as a blur is, or its negative, as a derivative
 * is. Folding adds the two values under opposite weights first. That turns half the multiply-adds
 * into additions, which many cores do beside them. */
#include "tuned_cpu.h"

#include <math.h>

bool pb_WeightsWithin(const pb_Filter *filter, float least, float most) {
    for (int tap = 0; tap < filter->taps; tap++) {
        float size = fabsf(filter->weights[tap]);
        if (size != 0 && !(size >= least && size <= most))
            return false;
    }
    return true;
}

/* Folding a column halves the row's weights and doubles the column's. In this range both are exact,
 * and what the halved sums lose to denormals is well within the error bound. The sum of two f32
 * pixels could overflow where their weighted sum does not. */
pb_Folds pb_PossibleFolds(const pb_Filter *filter) {
    if (!pb_WeightsWithin(filter, 0x1p-125f, 0x1p20f))
        return (pb_Folds){0, 0};
    return (pb_Folds){filter->type == PB_F32 ? 0 : filter->row_symmetry, filter->column_symmetry};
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
