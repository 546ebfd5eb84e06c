/* Most separable filters are their own mirror image, as a blur is, or its negative, as a derivative
 * is. Folding adds the two values under opposite weights first. That turns half the multiply-adds
 * into additions, which many cores do beside them. */
#include "tuned_cpu.h"

#include <math.h>

/* `ring` halves the row's weights and doubles the column's. Up to this size that cannot overflow,
 * and what it loses to denormals is well within the error bound. */
static const float largest_weight = 0x1p20f;

static int find_symmetry(const float *weights, int count) {
    bool equal = count > 1, opposite = count > 1;
    for (int i = 0; i < count; i++) {
        if (fabsf(weights[i]) > largest_weight)
            return 0;
        equal &= weights[i] == weights[count - 1 - i];
        opposite &= weights[i] == -weights[count - 1 - i];
    }
    return equal ? 1 : -opposite;
}

/* The sum of two f32 pixels could overflow where their weighted sum does not. */
pb_Folds pb_PossibleFolds(const pb_Filter *filter) {
    if (!filter->separable)
        return (pb_Folds){0, 0};
    return (pb_Folds){
        .row = filter->type == PB_F32 ? 0 : find_symmetry(filter->weights, filter->mask_width),
        .column = find_symmetry(filter->weights + filter->mask_width, filter->mask_height),
    };
}

pb_Folds pb_SetFolds(pb_Plan *plan, pb_Folds folds, bool builtin) {
    if ((folds.row || folds.column) && !pb_IntegerSetting(plan, "fold", "0 1", builtin))
        folds = (pb_Folds){0, 0};
    pb_Define(plan, "ROW_SYMMETRY", folds.row);
    pb_Define(plan, "COLUMN_SYMMETRY", folds.column);
    return folds;
}
