/* The fastest ways that we know to multiply and add, and to take absolute differences of bytes.
 *
 * Each item advances CHAINS independent vectors by STEPS steps a round. The operands come from the
 * host, so the compiler cannot fold them, and each step adds 1, so the result shows how many ran.
 */
#include "vectors.cl"

#define UNROLL _Pragma("unroll")

typedef VECTOR(float, LANES) Floats;
typedef VECTOR(uint, LANES) Words;

__kernel void peak_multiply_add(__global Floats *out, int rounds, int one) {
    Floats chains[CHAINS];
    Floats factor = (float)one, start = 0;
    for (int lane = 0; lane < LANES; lane++)
        ((float *)&start)[lane] = ((uint)get_global_id(0) + lane) * (one - 1);
    UNROLL for (int chain = 0; chain < CHAINS; chain++) chains[chain] = start + (float)chain;

    for (int round = 0; round < rounds; round++)
        UNROLL for (int step = 0; step < STEPS * CHAINS; step++) {
            chains[step % CHAINS] = chains[step % CHAINS] * factor + 1.0f;
        }

    UNROLL for (int chain = 1; chain < CHAINS; chain++) chains[0] += chains[chain];
    out[get_global_id(0)] = chains[0];
}

/* In each word (on x86, each pair of words), the sum of the bytes' absolute differences. */
Words sum_differences(Words a, Words b) {
#if PTX
    Words sums;
    UNROLL for (int lane = 0; lane < LANES; lane++) {
        asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;"
            : "=r"(((uint *)&sums)[lane])
            : "r"(((uint *)&a)[lane]), "r"(((uint *)&b)[lane]), "r"(0));
    }
    return sums;
#elif defined(__AVX512BW__) && LANES == 16
    typedef char Bytes __attribute__((vector_size(64)));
    return __builtin_astype(
        __builtin_ia32_psadbw512(__builtin_astype(a, Bytes), __builtin_astype(b, Bytes)), Words);
#elif defined(__AVX2__) && LANES == 8
    typedef char Bytes __attribute__((vector_size(32)));
    return __builtin_astype(
        __builtin_ia32_psadbw256(__builtin_astype(a, Bytes), __builtin_astype(b, Bytes)), Words);
#else
    Words sums = 0;
    UNROLL for (uint shift = 0; shift < 32; shift += 8) {
        sums += abs_diff((a >> shift) & 255u, (b >> shift) & 255u);
    }
    return sums;
#endif
}

/* Against the bytes (0, 1, 0, 0) a word below 256 gains 1 and 256 becomes 0: it counts modulo 257.
 * Only even words count, so that the result is the same where pairs are summed. */
__kernel void peak_difference(__global Words *out, int rounds, int one) {
    Words chains[CHAINS], counting = 0, start = 0;
    for (int lane = 0; lane < LANES; lane++) {
        ((uint *)&counting)[lane] = (lane % 2 == 0) * one;
        ((uint *)&start)[lane] = ((uint)get_global_id(0) + lane) * (one - 1);
    }
    UNROLL for (uint chain = 0; chain < CHAINS; chain++) chains[chain] = start + counting * chain;

    for (int round = 0; round < rounds; round++)
        UNROLL for (int step = 0; step < STEPS * CHAINS; step++) {
            chains[step % CHAINS] = sum_differences(chains[step % CHAINS], counting << 8);
        }

    UNROLL for (int chain = 1; chain < CHAINS; chain++) chains[0] += chains[chain];
    out[get_global_id(0)] = chains[0];
}
