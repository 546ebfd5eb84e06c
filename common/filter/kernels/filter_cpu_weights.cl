/* The weights of `march` and `panel`. The including file first defines FOLDS_COLUMN.
 *
 * HELD_WEIGHTS    How many weights are read once, to stay in registers
 * COLUMN_SYMMETRY As ROW_SYMMETRY
 * UNIT_COLUMN     Whether the column's first weight moves into the row. The 1 that it leaves
 *                 needs no multiplication */
#include "filter_cpu_row.cl"

typedef struct {
    Floats held[HELD_WEIGHTS + 1]; /* An array cannot be empty. */
    Weights all;
} Mask;

/* Weights are counted without those that symmetry repeats. */
INLINE float read_weight(Weights weights, int weight) {
    bool in_column = SEPARABLE && weight >= ROW_WEIGHTS;
    float value = weights[in_column ? weight - ROW_WEIGHTS + MASK_WIDTH : weight];
    if (UNIT_COLUMN)
        return in_column ? value / weights[MASK_WIDTH] : value * weights[MASK_WIDTH];
    return FOLDS_COLUMN ? scaled_for_folding(value, in_column) : value;
}

INLINE void hold_weights(Mask *mask, Weights weights) {
    mask->all = weights;
#pragma unroll
    for (int weight = 0; weight < HELD_WEIGHTS; weight++)
        mask->held[weight] = read_weight(weights, weight);
}

INLINE Floats weight_at(const Mask *mask, int weight) {
    if (UNIT_COLUMN && weight == ROW_WEIGHTS)
        return 1.0f;
    return weight < HELD_WEIGHTS ? mask->held[weight] : read_weight(mask->all, weight);
}

INLINE Floats column_weight(const Mask *mask, int v) {
    if (COLUMN_SYMMETRY && v > (MASK_HEIGHT - 1) / 2)
        return (float)COLUMN_SYMMETRY * weight_at(mask, ROW_WEIGHTS + MASK_HEIGHT - 1 - v);
    return weight_at(mask, ROW_WEIGHTS + v);
}

#define COLUMN_WEIGHTS (FOLDS_COLUMN ? (MASK_HEIGHT + 1) / 2 : MASK_HEIGHT)

/* All that weight `v` of the COLUMN_WEIGHTS multiplies, given its own row and the opposite one. */
INLINE Floats column_term(Floats own, Floats opposite, int v) {
    return FOLDS_COLUMN && v < MASK_HEIGHT / 2 ? FOLDED(own, opposite, COLUMN_SYMMETRY) : own;
}
