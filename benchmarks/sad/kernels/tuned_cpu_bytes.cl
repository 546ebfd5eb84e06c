/* The arithmetic for pixels of 8 bits. A lane holds four columns of two rows, which one psadbw
 * compares. Costs have 16 bits, so a vector has room for each macroblock's at four offsets. In
 * every 128 bits, which macroblocks a and b share, they go
 *
 *     a0 b0  a1 b1  a2 b2  a3 b3
 *
 * No cost is above 255 * 256, so the two in a uint are added without carry. */

#define LANE_ROWS 2
#define STEP 4

#ifdef X86
typedef char Bytes __attribute__((vector_size(8 * LANES)));
typedef short Shorts __attribute__((vector_size(8 * LANES)));
typedef int Ints __attribute__((vector_size(8 * LANES)));
#define AS(type, value) __builtin_astype(value, type)
#endif

/* The sum of a lane's eight absolute differences, in its first uint. */
INLINE Vector lane_sums(Vector a, Vector b) {
#ifdef X86
    return AS(Vector, X86(psadbw)(AS(Bytes, a), AS(Bytes, b)));
#else
    Vector sums = 0;
#pragma unroll
    for (uint shift = 0; shift < 32; shift += 8)
        sums += abs_diff(a >> shift & 0xff, b >> shift & 0xff);
    sums.even += sums.odd;
    return sums;
#endif
}

/* Four offsets' lane sums, in the order shown above. */
INLINE Vector pack_costs(const Vector sums[STEP]) {
#ifdef X86
    Shorts low = X86(packusdw)(AS(Ints, sums[0]), AS(Ints, sums[1]));
    Shorts high = X86(packusdw)(AS(Ints, sums[2]), AS(Ints, sums[3]));
    return AS(Vector, X86(packusdw)(AS(Ints, low), AS(Ints, high)));
#else
#define PAIRS(offset) (sums[offset].even.even | sums[offset].even.odd << 16)
    Vector costs = 0;
    costs.even.even = PAIRS(0);
    costs.odd.even = PAIRS(1);
    costs.even.odd = PAIRS(2);
    costs.odd.odd = PAIRS(3);
    return costs;
#endif
}

/* A block's best offsets so far, as keys: a cost above its offset's rank. In every 128 bits they go
 * a b a b, as each macroblock has two. */
typedef struct {
    Stored keys;
} Best;

INLINE Best no_best(void) {
    return (Best){{(Vector)UINT_MAX}};
}

/* The four offsets' ranks, each in the place of its cost. */
INLINE Vector spread_ranks(const uint *list) {
    uint4 ranks = vload4(0, list) * 0x10001;
#define RANKS(part) ranks
    return (Vector)(EACH_PART(RANKS));
}

INLINE void keep_best(Best *best, Vector costs, Vector ranks) {
    Vector keys = 0;
#ifdef X86
/* Shuffles that compile to punpcklwd and punpckhwd. */
#define KEY(i) i, 4 * LANES + i
#define LOW_KEYS(part) KEY(8 * part), KEY(8 * part + 1), KEY(8 * part + 2), KEY(8 * part + 3)
#define HIGH_KEYS(part) KEY(8 * part + 4), KEY(8 * part + 5), KEY(8 * part + 6), KEY(8 * part + 7)
#define KEYS(half)                                                                                 \
    AS(Vector, __builtin_shufflevector(AS(Shorts, ranks), AS(Shorts, costs), EACH_PART(half)))
    keys = min(KEYS(LOW_KEYS), KEYS(HIGH_KEYS));
#else
    Vector a = costs << 16 | ranks >> 16, b = (costs & 0xffff0000) | ranks >> 16;
    keys.even = min(a.even, a.odd);
    keys.odd = min(b.even, b.odd);
#endif
    best->keys.all = min(best->keys.all, keys);
}

/* One macroblock's least cost, and its rank. */
INLINE uint2 best_in_lane(const Best *best, int lane) {
    const uint *keys = best->keys.words + lane / 2 * 4 + lane % 2;
    uint key = min(keys[0], keys[2]);
    return (uint2)(key >> 16, key & 0xffff);
}
