/* For GPU kernels that keep several pixels in each 32-bit word. The plan defines PTX as 1 where
 * the compiler takes inline PTX for sm_80 or later. */
#include "multiples.cl"

#define UNROLL _Pragma("unroll")
#define INLINE __attribute__((always_inline))

/* The word that starts `bits` (0 to 31) into `low` and runs on into `high`. */
INLINE uint straddle(uint low, uint high, uint bits) {
#if PTX
    uint word;
    __asm__("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(bits));
    return word;
#else
    return low >> bits | high << 1 << (31 - bits);
#endif
}

/* `sum` plus the absolute differences of four pairs of bytes. */
INLINE uint add_byte_differences(uint sum, uint a, uint b) {
#if PTX
    __asm__("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    uchar4 differences = abs_diff(as_uchar4(a), as_uchar4(b));
    return sum + differences.x + differences.y + differences.z + differences.w;
#endif
}

/* The same for two pairs of ushorts. */
INLINE uint add_ushort_differences(uint sum, uint a, uint b) {
    UNROLL for (int shift = 0; shift < 32; shift += 16) {
        uint one = (a >> shift) & 0xffff, other = (b >> shift) & 0xffff;
#if PTX
        __asm__("sad.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(one), "r"(other));
#else
        sum += abs_diff(one, other);
#endif
    }
    return sum;
}
