/* A SIMD vector of LANES lanes. A lane is two uints, and belongs to one macroblock. */

#define INLINE static inline __attribute__((always_inline))

/* EACH_PART lists a macro's result for every 128 bits of a vector. X86 names an instruction's
 * builtin for this width, where the compiler has it. */
#if LANES == 2
typedef uint4 Vector;
#define EACH_PART(macro) macro(0)
#ifdef __SSE4_1__
#define X86(instruction) __builtin_ia32_##instruction##128
#endif
#elif LANES == 4
typedef uint8 Vector;
#define EACH_PART(macro) macro(0), macro(1)
#ifdef __AVX2__
#define X86(instruction) __builtin_ia32_##instruction##256
#endif
#else
typedef uint16 Vector;
#define EACH_PART(macro) macro(0), macro(1), macro(2), macro(3)
#ifdef __AVX512BW__
#define X86(instruction) __builtin_ia32_##instruction##512
#endif
#endif

/* A vector in memory, where its pieces can be reached by number. */
typedef union {
    Vector all;
    uint2 lanes[LANES];
    uint words[2 * LANES];
} Stored;

/* Streamed stores are weakly ordered, so they end in a fence. */
INLINE void end_streaming(void) {
#ifdef X86
    __builtin_ia32_sfence();
#endif
}
