/* A separable filter's row pass in `march`. */
#include "filter_cpu_march_lanes.cl"

/* Folding a column needs more registers than wider tiles have to spare. They only share its
 * weights, unless they keep its rows in memory. */
#define FOLDS_COLUMN (COLUMN_SYMMETRY != 0 && (TILE_VECTORS == 1 || UNROLLED))
#include "filter_cpu_weights.cl"

/* With one vector, a row pass in one chain of multiply-adds would leave the core waiting. */
#define CHAINS (TILE_VECTORS == 1 && ROW_WEIGHTS > 2 ? 2 : 1)

/* A row's first product has nothing to be added to, so folding the two ends saves no instruction.
 * Where conversions and a unit column keep the adders busy, the multipliers take both. */
#define SPLITS_ENDS (ROW_SYMMETRY && UNIT_COLUMN && MASK_WIDTH > 3 && !FOLDS_COLUMN && !ADDS_BYTES)

/* Vector `i` of the row pass. Adding to -0 changes nothing, so it begins with a product. */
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
