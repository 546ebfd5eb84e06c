/* The weights of `march`, and a separable filter's row pass.
 *
 * HELD_WEIGHTS    How many weights are read once, to stay in registers
 * COLUMN_SYMMETRY As ROW_SYMMETRY
 * UNIT_COLUMN     Whether the column's first weight moves into the row. The 1 that it leaves
 *                 needs no multiplication */
#include "filter_cpu_march_lanes.cl"

/* Folding a column needs more registers than wider tiles have to spare. They only share its
 * weights, unless they keep its rows in memory. */
#define FOLDS_COLUMN (COLUMN_SYMMETRY != 0 && (TILE_VECTORS == 1 || UNROLLED))

/* With one vector, a row pass in one chain of multiply-adds would leave the core waiting. */
#define CHAINS (TILE_VECTORS == 1 && ROW_WEIGHTS > 2 ? 2 : 1)

/* A row's first product has nothing to be added to, so folding the two ends saves no instruction.
 * Where conversions and a unit column keep the adders busy, the multipliers take both. */
#define SPLITS_ENDS (ROW_SYMMETRY && UNIT_COLUMN && MASK_WIDTH > 3 && !FOLDS_COLUMN && !ADDS_BYTES)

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

/* A separable filter's row pass. Adding to -0 changes nothing, so it begins with a product. */
INLINE Floats filter_vector(global const Value *values, int i, const Mask *mask) {
    Floats sums[2] = {-0.0f, -0.0f};
#pragma unroll
    for (int u = 0; u < ROW_WEIGHTS; u++) {
        Floats weight = weight_at(mask, u);
        if (u == 0 && SPLITS_ENDS)
            sums[0] = weight * read_vector(values, i, 0) +
                      ROW_SYMMETRY * weight * read_vector(values, i, MASK_WIDTH - 1);
        else
            sums[u % CHAINS] += weight * read_term(values, i, u);
    }
    return sums[0] + sums[1];
}
