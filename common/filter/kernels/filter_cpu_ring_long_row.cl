/* A separable filter's row pass, for a row of any length. A core does two multiply-adds in about
 * the time of one unaligned load, so each loaded vector serves several taps. */
#include "filter_cpu_ring_chunks.cl"

/* Along a row, taps that are PERIOD apart read the same vectors, SHIFT vectors further on. */
#define SHIFT (CHANNELS == 3 ? 3 : 1)
#define PERIOD (LANES * SHIFT / CHANNELS)

/* SHARERS such taps are added at a time, to a run of vectors; those of a tall tile's chunk are too
 * many. Twelve sums and three weights fill 16 registers. Compilers spill them in long rows, and
 * with conversions once more than one tap has two sharers. Eight sums leave room for four. */
#define CONVERTS (IN_PLACE && TYPE == F16)
#define CROWDED (LANES == 8 && MASK_WIDTH > (CONVERTS ? 2 * PERIOD + 1 : 24))
#if CROWDED && CONVERTS && CHUNK_VECTORS % 8 == 0
#define RUN_VECTORS 8
#define SHARERS 4
#else
#define RUN_VECTORS (TILE_ROWS > 4 ? CHUNK_VECTORS / 2 : CHUNK_VECTORS)
#define SHARERS (CROWDED ? 2 : 3)
#endif

/* A group is SHARERS periods. */
#define GROUP_TAPS (SHARERS * PERIOD)
#define GROUPED_TAPS (MASK_WIDTH / GROUP_TAPS * GROUP_TAPS)

typedef Floats RunSums[RUN_VECTORS];

/* Adds a tap and the `sharers - 1` that share its vectors. Each round adds once to every sum, so
 * that no multiply-add waits for the one before. */
INLINE void add_sharers(RunSums sums, global const Source *values, RingWeights weights,
                        int sharers) {
#pragma unroll
    for (int round = 0; round < SHARERS; round++)
#pragma unroll
        for (int i = 0; i < RUN_VECTORS + (SHARERS - 1) * SHIFT; i++) {
            if (round >= sharers || i >= RUN_VECTORS + (sharers - 1) * SHIFT ||
                i / SHIFT % sharers != round)
                continue;
            Floats value = load_source(values + i * LANES);
#pragma unroll
            for (int sharer = 0; sharer < SHARERS; sharer++) {
                int sum = i - sharer * SHIFT;
                if (sharer < sharers && sum >= 0 && sum < RUN_VECTORS)
                    sums[sum] += weights[sharer * PERIOD] * value;
            }
        }
}

/* Adds two neighbouring taps that have no sharers. AVX-512 can make the second one's vectors from
 * the first one's. */
INLINE void add_neighbours(RunSums sums, global const Source *values, RingWeights weights) {
#if defined(STRADDLE) && !CONVERTS
    global const volatile UnalignedWords *vectors = (global const volatile UnalignedWords *)values;
    Floats first = weights[0], second = weights[1];
    Words words = vectors[0];
#pragma unroll
    for (int i = 0; i < RUN_VECTORS - 1; i++) {
        Words next = vectors[i + 1];
        sums[i] += first * AS(Floats, words);
        sums[i] += second * STRADDLE(words, next, CHANNELS);
        words = next;
    }
    sums[RUN_VECTORS - 1] += first * AS(Floats, words);
    sums[RUN_VECTORS - 1] += second * load_source(values + (RUN_VECTORS - 1) * LANES + CHANNELS);
#else
    add_sharers(sums, values, weights, 1);
    add_sharers(sums, values + CHANNELS, weights + 1, 1);
#endif
}

/* Unrolled further, the sums would spill. */
#if MASK_WIDTH <= (LANES == 8 ? 16 : 31)
#define UNROLL_TAPS _Pragma("unroll")
#else
#define UNROLL_TAPS _Pragma("unroll 1")
#endif

INLINE void add_taps(RunSums sums, global const Source *values, RingWeights row, int first, int end,
                     int sharers) {
    int paired = sharers == 1 ? (end - first) / 2 * 2 : 0;
    UNROLL_TAPS
    for (int u = first; u < end - paired; u++)
        add_sharers(sums, values + u * CHANNELS, row + u, sharers);
    UNROLL_TAPS
    for (int u = end - paired; u < end; u += 2)
        add_neighbours(sums, values + u * CHANNELS, row + u);
}

INLINE void filter_run(global const Source *values, RingWeights row, global Floats *filtered) {
    RunSums sums;
#pragma unroll
    for (int i = 0; i < RUN_VECTORS; i++)
        sums[i] = -0.0f;
#pragma unroll 1
    for (int group = 0; group < GROUPED_TAPS; group += GROUP_TAPS)
        add_taps(sums, values, row, group, group + PERIOD, SHARERS);
    const int rest = MASK_WIDTH - GROUPED_TAPS, fuller = GROUPED_TAPS + rest % PERIOD;
    add_taps(sums, values, row, GROUPED_TAPS, fuller, rest / PERIOD + 1);
    add_taps(sums, values, row, fuller, GROUPED_TAPS + PERIOD, rest / PERIOD);
#pragma unroll
    for (int i = 0; i < RUN_VECTORS; i++)
        filtered[i] = sums[i];
}

/* It stops soon after `count` values. `filtered` may overlap the start of `values`. */
INLINE void filter_long_row(global const Source *values, int count, RingWeights row,
                            global Floats *filtered) {
    int first = 0;
#pragma unroll 1
    do {
        filter_run(values + first * LANES, row, filtered + first);
        first += RUN_VECTORS;
    } while (first < CHUNK_VECTORS && first * LANES < count);
}
