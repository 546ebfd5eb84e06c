/* The x86 instructions that the CPU shape uses, for vectors of 8 or 16 floats. Each use has a
 * portable body beside it, for where X86 is not defined. EACH_PART lists a macro's result for the
 * first lane of every 128 bits. */
#if defined(__clang__) && defined(__AVX2__) && LANES == 8
#define X86(instruction) __builtin_ia32_##instruction##256
#define TO_NEAREST_INTS(sums) __builtin_ia32_cvtps2dq256(sums)
#define TO_TRUNCATED_INTS(sums) __builtin_ia32_cvttps2dq256(sums)
#define TO_HALVES(sums) __builtin_ia32_vcvtps2ph256(sums, 0)
#define FROM_HALVES(halves) __builtin_ia32_vcvtph2ps256(halves)
#define UNPACKED_ORDER 0, 4, 1, 5, 2, 6, 3, 7
#define EACH_PART(macro) macro(0), macro(4)
#elif defined(__clang__) && defined(__AVX512BW__) && LANES == 16
#define X86(instruction) __builtin_ia32_##instruction##512
#define TO_NEAREST_INTS(sums) __builtin_ia32_cvtps2dq512_mask(sums, (int16)0, 0xffff, 4)
#define TO_TRUNCATED_INTS(sums) __builtin_ia32_cvttps2dq512_mask(sums, (int16)0, 0xffff, 4)
#define TO_HALVES(sums) __builtin_ia32_vcvtps2ph512_mask(sums, 0, (short16)0, 0xffff)
#define FROM_HALVES(halves) __builtin_ia32_vcvtph2ps512_mask(halves, (float16)0, 0xffff, 4)
#define UNPACKED_ORDER 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15
#define EACH_PART(macro) macro(0), macro(4), macro(8), macro(12)
/* The floats that begin `start` lanes into `first`, and run on into `second`. Compilers choose a
 * faster instruction where both are Words. Inline assembly could force it, but crashes PoCL 5. */
#define STRADDLE(first, second, start)                                                             \
    AS(float16, __builtin_ia32_alignd512(AS(int16, second), AS(int16, first), start))
#endif

#define AS(type, value) __builtin_astype(value, type)
