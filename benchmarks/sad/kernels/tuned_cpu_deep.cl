/* The arithmetic for pixels of up to 16 bits. A lane holds four pixels of one row. Costs have 24
 * bits, so a lane has room for its macroblock's at two offsets. */

#define LANE_ROWS 1
#define STEP 2

#if LANES == 2
#define as_pixels as_ushort8
#define as_vector as_uint4
#else
#define as_pixels as_ushort16
#define as_vector as_uint8
#endif

/* The sum of a lane's four absolute differences, shared between its two uints. */
INLINE Vector lane_sums(Vector a, Vector b) {
    Vector differences =
        as_vector(max(as_pixels(a), as_pixels(b)) - min(as_pixels(a), as_pixels(b)));
    return (differences & 0xffff) + (differences >> 16);
}

INLINE Vector pack_costs(const Vector sums[STEP]) {
    return add_across(sums[0], sums[1]);
}

/* A block's best offsets so far, two for each macroblock. */
typedef struct {
    Stored costs, ranks;
} Best;

INLINE void clear_best(Best *best) {
    best->costs.all = INT_MAX;
    best->ranks.all = 0;
}

INLINE Vector spread_ranks(const uint *list) {
    return repeat((uint4)(list[0], list[1], list[0], list[1]));
}

/* Subtracts cost and rank as one long number. `select` looks at the sign alone. */
INLINE void keep_best(Best *best, Vector costs, Vector ranks) {
    Vector borrow = (ranks - best->ranks.all) >> 31;
    best->ranks.all = select(best->ranks.all, ranks, costs - best->costs.all - borrow);
    best->costs.all = min(best->costs.all, costs);
}

/* One macroblock's least cost, and its rank. */
INLINE uint2 best_in_lane(const Best *best, int lane) {
    uint2 costs = best->costs.lanes[lane], ranks = best->ranks.lanes[lane];
    bool first = costs.x < costs.y || (costs.x == costs.y && ranks.x < ranks.y);
    return first ? (uint2)(costs.x, ranks.x) : (uint2)(costs.y, ranks.y);
}
