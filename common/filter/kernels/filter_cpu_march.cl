/* The method `march`, for masks whose sums fit in registers. Values go from the image to the
 * registers, and from there to the output, with no copy between.
 *
 *             tile   tile   tile           A tile marches down a block of rows. Each row adds to
 *           +------+------+------+         the MASK_HEIGHT rows of sums that it lies under, and
 *           |  |     ,|     ,|             completes the oldest. At the bottom, the unfinished
 *    block  |  |   /  |   /  |             sums are carried over to the next block, so no row is
 *           |  v /    v /    v             read twice. Meanwhile that block is prefetched.
 *           +------+------+------+
 *            carry  carry  carry
 *
 * BLOCK_ROWS      Rows in a block
 * HELD_WEIGHTS    How many weights are read once, to stay in registers
 * COLUMN_SYMMETRY As ROW_SYMMETRY
 * UNIT_COLUMN     Whether the column's first weight moves into the row. The 1 that it leaves
 *                 needs no multiplication */
#include "filter_cpu_march_block.cl"
#include "filter_cpu_march_lanes.cl"

#define CARRIED_VECTORS (LAG * TILE_VECTORS)

/* Folding a column needs more registers than wider tiles have to spare. They only share its
 * weights. */
#define FOLDS_COLUMN (COLUMN_SYMMETRY != 0 && TILE_VECTORS == 1)

/* With one vector, a row pass in one chain of multiply-adds would leave the core waiting. */
#define CHAINS (TILE_VECTORS == 1 && ROW_WEIGHTS > 2 ? 2 : 1)

/* A row's first product has nothing to be added to, so folding the two ends saves no instruction.
 * Where conversions and a unit column keep the adders busy, the multipliers take both. */
#define SPLITS_ENDS (ROW_SYMMETRY && UNIT_COLUMN && MASK_WIDTH > 3 && !FOLDS_COLUMN && !ADDS_BYTES)

NEEDS_SCRATCH((BLOCK_ROWS * SPAN) + (LAG * STRIP));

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

/* Each row of these moves down by one as it is added to. The last is complete. For a separable
 * filter, the first is the row pass's result. */
typedef Floats Sums[LAG + 1][TILE_VECTORS];

INLINE void add_row(Sums sums, global const Value *values, const Mask *mask) {
#pragma unroll
    for (int u = 0; u < (SEPARABLE ? 1 : MASK_WIDTH); u++) {
        Floats inputs[TILE_VECTORS];
#pragma unroll
        for (int i = 0; i < TILE_VECTORS; i++) {
            inputs[i] = SEPARABLE ? sums[0][i] : read_vector(values, i, u);
            if (SEPARABLE)
                sums[0][i] = filter_vector(values, i, mask);
        }
#pragma unroll
        for (int v = MASK_HEIGHT - 1; v >= 0; v--) {
            Floats weight =
                SEPARABLE ? column_weight(mask, v) : weight_at(mask, v * MASK_WIDTH + u);
            const int row = v + SEPARABLE;
#pragma unroll
            for (int i = 0; i < TILE_VECTORS; i++) {
                Floats before = u > 0 ? sums[row][i] : v > 0 ? sums[row - 1][i] : -0.0f;
                sums[row][i] = before + weight * inputs[i];
            }
        }
    }
}

/* The same, where all but the last row of `sums` hold the row pass's latest results instead. */
INLINE void fold_row(Sums sums, global const Value *values, const Mask *mask) {
    Floats sum = -0.0f;
#pragma unroll
    for (int v = (MASK_HEIGHT - 1) / 2; v >= 0; v--) {
        Floats upper = sums[MASK_HEIGHT - 1 - v][0], lower = sums[v][0];
        sum += column_weight(mask, v) *
               (v < MASK_HEIGHT / 2 ? FOLDED(upper, lower, COLUMN_SYMMETRY) : upper);
    }
#pragma unroll
    for (int v = MASK_HEIGHT - 1; v > 0; v--)
        sums[v][0] = sums[v - 1][0];
    sums[0][0] = filter_vector(values, 0, mask);
    sums[LAG][0] = sum;
}

/* The tile at `x` reads each of `sources` from `from` on. */
INLINE void march(const Block *block, Band band, int x, global const Value *const *sources,
                  int from, const Mask *mask, global Floats *carry) {
    Sums sums;
#pragma unroll
    for (int i = 0; i < CARRIED_VECTORS; i++)
        sums[i / TILE_VECTORS][i % TILE_VECTORS] = carry[i];
    int r = 0;
#pragma unroll 1
    do {
        prefetch_next(block, x, r);
        if (FOLDS_COLUMN)
            fold_row(sums, sources[r] + from, mask);
        else
            add_row(sums, sources[r] + from, mask);
        store_vectors(sums[LAG], block->results[r] + x);
    } while (++r < block->rows);
#pragma unroll
    for (int i = 0; i < CARRIED_VECTORS; i++)
        carry[i] = sums[i / TILE_VECTORS][i % TILE_VECTORS];
}

INLINE void filter_strip(INPUT input, Weights weights, global Result *output, Band band,
                         Strip strip, global float *scratch) {
    Mask mask = {.all = weights};
#pragma unroll
    for (int weight = 0; weight < HELD_WEIGHTS; weight++)
        mask.held[weight] = read_weight(weights, weight);
    global Floats *carries = (global Floats *)(scratch + BLOCK_ROWS * SPAN);
    for (int i = 0; i < (strip.values + TILE_VALUES - 1) / TILE_VALUES * CARRIED_VECTORS; i++)
        carries[i] = 0.0f;
    global Value *copies = (global Value *)scratch;
    global const Value *copied_rows[BLOCK_ROWS] ALIGNS_STACK;
    for (int r = 0; r < BLOCK_ROWS; r++)
        copied_rows[r] = copies + r * SPAN;

    for (int y = 0; y < strip.rows + LAG; y += BLOCK_ROWS) {
        Block block;
        find_block(&block, input, output, band, strip, y);
        global Floats *carry = carries;
        for (int x = strip.x; x < strip.x + strip.values; x += TILE_VALUES) {
            bool at_edge = is_at_edge(&block, band, x);
            if (at_edge)
                copy_edge(&block, input, band, x, copies);
            march(&block, band, x, at_edge ? copied_rows : block.sources,
                  at_edge ? 0 : x - LEFT_VALUES, &mask, carry);
            carry += CARRIED_VECTORS;
        }
    }
}
