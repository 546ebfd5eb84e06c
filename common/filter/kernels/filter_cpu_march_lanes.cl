/* How `march` deals a tile's row out to its vectors. `read_vector` gives vector `i` under the
 * mask's column `u`, and `store_vectors` puts the sums back in order. Converting a vector costs as
 * much as a multiply-add or two, so taps share them where they can. */
#include "filter_cpu.cl"

typedef Value Source;
#define read_source read_values
#include "filter_cpu_row.cl"

#ifdef CAN_DEAL_BYTES
/* Bytes are dealt out, so one byte further on, vector `i` is vector `i + 1`. All the taps of a
 * row need only REACH + 4 vectors, and each takes one cheap mask. */
INLINE Floats read_vector(global const Value *values, int i, int u) {
    int first = i + u * CHANNELS, start = min(first, REACH);
    return read_dealt_bytes(values + start, first - start);
}

#if ROW_SYMMETRY > 0 && CHANNELS > 2
/* Taps this far apart share few vectors. So opposite bytes are added as integers, for two vectors
 * at once, and only their sum is converted. */
#define ADDS_BYTES 1
typedef ushort Shorts __attribute__((ext_vector_type(2 * LANES)));

INLINE Shorts read_every_other(global const Value *values, bool odd) {
    Shorts pairs = AS(Shorts, *(global const UnalignedWords *)values);
    return odd ? pairs >> 8 : pairs & (ushort)255;
}

INLINE Floats read_term(global const Value *values, int i, int u) {
    if (u >= MASK_WIDTH / 2)
        return read_vector(values, i, u);
    Shorts left = read_every_other(values + u * CHANNELS, i % 2);
    Shorts right = read_every_other(values + REACH - u * CHANNELS, i % 2);
    return __builtin_convertvector(AS(Words, left + right) >> i / 2 * 16 & 0xffff, Floats);
}
#endif

#define store_vectors store_dealt_bytes
#else
INLINE Floats read_vector(global const Value *values, int i, int u) {
#if defined(STRADDLE) && TYPE == F16 && SEPARABLE && MASK_WIDTH <= 3 && CHANNELS > 2
    /* So few multiply-adds cannot hide a conversion for each tap. */
    if (u > 0 && i + 1 < TILE_VECTORS) {
        Floats own = read_values(values + i * LANES), next = read_values(values + (i + 1) * LANES);
        return u == 1 ? STRADDLE(own, next, CHANNELS) : STRADDLE(own, next, 2 * CHANNELS);
    }
#endif
    return read_shifted(values + i * LANES, u * CHANNELS);
}

#define store_vectors store_tile_row
#endif

/* All that the row's weight `u` multiplies. */
#ifndef ADDS_BYTES
#define ADDS_BYTES 0
#define read_term(values, i, u) read_folded(values, i, u, 0)
#endif
