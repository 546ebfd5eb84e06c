/* Reading the values under a row of weights, for `panel`, `march` and `ring`. The including file
 * first defines `Source`, which is what it reads, and `read_source`, which gives a vector of that
 * as floats.
 *
 * ROW_SYMMETRY  1 where the row's opposite weights are equal, -1 where they cancel, and 0 for no
 *               folding */

#define ROW_WEIGHTS (ROW_SYMMETRY ? (MASK_WIDTH + 1) / 2 : MASK_WIDTH)

/* The sum of two rows must not overflow where neither does. So before a folded column the row pass
 * gives half its result, and the column makes that good. `panel`, which shares its weights
 * with `march`, neither needs nor minds this. */
INLINE float scaled_for_folding(float weight, bool in_column) {
    return weight * (in_column ? 2.0f : 0.5f);
}

#ifdef X86
/* The vector that begins between two that begin two values apart. */
#define ONE_APART(lane) lane + 1, lane + 2, LANES + lane + 1, LANES + lane + 2
#define BETWEEN(before, after) __builtin_shufflevector(before, after, EACH_PART(ONE_APART))
#endif

#if defined(X86) && LANES == 16 && CHANNELS <= 2
/* With AVX-512, an unaligned load or a conversion costs more than a shuffle within 128 bits. So a
 * vector is made from those that begin one value to either side of it, and these from those two to
 * either side. */
#define TWO_APART(lane) lane + 2, lane + 3, LANES + lane, LANES + lane + 1

INLINE Floats read_even(global const Source *values, int x) {
    if (x % 4 == 0 || x + 2 > REACH)
        return read_source(values + x);
    return __builtin_shufflevector(read_source(values + x - 2), read_source(values + x + 2),
                                   EACH_PART(TWO_APART));
}

INLINE Floats read_shifted(global const Source *values, int x) {
    if (x % 2 == 0 || x == REACH)
        return read_even(values, x);
    return BETWEEN(read_even(values, x - 1), read_even(values, x + 1));
}
#elif defined(X86) && CHANNELS == 1
/* With AVX2, loads and shuffles both run short, so each makes half of the odd taps' vectors. */
INLINE Floats read_shifted(global const Source *values, int x) {
    if (x % 2 == 0 || x >= MASK_WIDTH / 2)
        return read_source(values + x);
    return BETWEEN(read_source(values + x - 1), read_source(values + x + 1));
}
#else
#define read_shifted(values, x) read_source((values) + (x))
#endif

/* Vector `i` under the mask's column `u`. The including file defines it. */
INLINE Floats read_vector(global const Source *values, int i, int u);

/* All that weight `u` of the ROW_WEIGHTS multiplies, for results that lie `pixels` further on. */
INLINE Floats read_folded(global const Source *values, int i, int u, int pixels) {
    Floats first = read_vector(values, i, u + pixels);
    if (!ROW_SYMMETRY || u >= MASK_WIDTH / 2)
        return first;
    return FOLDED(first, read_vector(values, i, MASK_WIDTH - 1 - u + pixels), ROW_SYMMETRY);
}
