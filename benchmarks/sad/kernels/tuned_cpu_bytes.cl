/* The arithmetic for pixels of 8 bits. A lane holds four columns of two rows, which one psadbw
 * compares. Costs have 16 bits, so a vector has room for each macroblock's at four offsets. In
 * every 128 bits, which macroblocks a and b share, they go
 *
 *     a0 b0  a1 b1  a2 b2  a3 b3
 *
 * No cost is above 255 * 256, so the two in a uint are added without carry. */

#define LANE_ROWS 2
#define STEP 4

/* lane_sums    each lane's eight absolute differences, summed, in a form that may be added up
 * pack_costs   four offsets' lane sums, in the order above
 * least_keys   puts each cost above its offset's rank, and keeps the lesser of every two such keys;
 *              in every 128 bits, those left go a b a b */
#ifdef X86
typedef char Bytes __attribute__((vector_size(8 * LANES)));
typedef short Shorts __attribute__((vector_size(8 * LANES)));
typedef int Ints __attribute__((vector_size(8 * LANES)));
#define AS(type, value) __builtin_astype(value, type)

INLINE Vector lane_sums(Vector a, Vector b) {
    return AS(Vector, X86(psadbw)(AS(Bytes, a), AS(Bytes, b)));
}

INLINE Vector pack_costs(const Vector sums[STEP]) {
    Shorts low = X86(packusdw)(AS(Ints, sums[0]), AS(Ints, sums[1]));
    Shorts high = X86(packusdw)(AS(Ints, sums[2]), AS(Ints, sums[3]));
    return AS(Vector, X86(packusdw)(AS(Ints, low), AS(Ints, high)));
}

/* The two shuffles compile to punpcklwd and punpckhwd. */
INLINE Vector least_keys(Vector costs, Vector ranks) {
#define KEY(i) i, 4 * LANES + i
#define LOW(part) KEY(8 * part), KEY(8 * part + 1), KEY(8 * part + 2), KEY(8 * part + 3)
#define HIGH(part) KEY(8 * part + 4), KEY(8 * part + 5), KEY(8 * part + 6), KEY(8 * part + 7)
    Shorts low = __builtin_shufflevector(AS(Shorts, ranks), AS(Shorts, costs), EACH_PART(LOW));
    Shorts high = __builtin_shufflevector(AS(Shorts, ranks), AS(Shorts, costs), EACH_PART(HIGH));
    return min(AS(Vector, low), AS(Vector, high));
}
#else
/* Here a lane's sum stays in four 16-bit pieces until it is packed. PoCL is slow to build and
 * to run abs_diff. */
INLINE Vector lane_sums(Vector a, Vector b) {
    Stored one = {a}, other = {b}, differences;
#pragma unroll
    for (int i = 0; i < LANES / 2; i++) {
        uchar16 x = as_uchar16(one.parts[i]), y = as_uchar16(other.parts[i]);
        differences.parts[i] = as_uint4(max(x, y) - min(x, y));
    }
    return (differences.all & 0x00ff00ff) + (differences.all >> 8 & 0x00ff00ff);
}

INLINE Vector pack_costs(const Vector sums[STEP]) {
    Stored early = {add_across(sums[0], sums[1])}, late = {add_across(sums[2], sums[3])}, a, b;
#pragma unroll
    for (int lane = 0; lane < LANES; lane += 2) {
        a.lanes[lane] = early.lanes[lane];
        a.lanes[lane + 1] = late.lanes[lane];
        b.lanes[lane] = early.lanes[lane + 1];
        b.lanes[lane + 1] = late.lanes[lane + 1];
    }
    return (a.all & 0xffff) + (a.all >> 16) + (b.all << 16) + (b.all & 0xffff0000);
}

INLINE Vector least_keys(Vector costs, Vector ranks) {
    Vector a = costs << 16 | ranks >> 16, b = (costs & 0xffff0000) | ranks >> 16;
    return min(weave(a, 0, b, 0), weave(a, 1, b, 1));
}
#endif

/* A block's best offsets so far, as two keys for each macroblock. */
typedef struct {
    Stored keys;
} Best;

INLINE void clear_best(Best *best) {
    best->keys.all = UINT_MAX;
}

/* The four offsets' ranks, each in the place of its cost. */
INLINE Vector spread_ranks(const uint *list) {
    return repeat(vload4(0, list) * 0x10001);
}

/* Volatile keeps the 41 vectors where they are. The compiler would try registers, and spill. */
INLINE void keep_best(volatile Best *best, Vector costs, Vector ranks) {
    best->keys.all = min(best->keys.all, least_keys(costs, ranks));
}

/* One macroblock's least cost, and its rank. */
INLINE uint2 best_in_lane(const Best *best, int lane) {
    const uint *keys = best->keys.words + lane / 2 * 4 + lane % 2;
    uint key = min(keys[0], keys[2]);
    return (uint2)(key >> 16, key & 0xffff);
}
