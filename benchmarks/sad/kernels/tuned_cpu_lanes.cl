/* A SIMD vector of LANES lanes. A lane is two uints, and belongs to one macroblock. */

#define INLINE static inline __attribute__((always_inline))

/* EACH_PART lists a macro's result for every 128 bits of a vector. X86 names an instruction's
 * builtin for this width, where the compiler has it. */
#if LANES == 2
typedef uint4 Vector;
typedef int4 Signed;
#define EACH_PART(macro) macro(0)
#ifdef __SSE4_1__
#define X86(instruction) __builtin_ia32_##instruction##128
#endif
#elif LANES == 4
typedef uint8 Vector;
typedef int8 Signed;
#define EACH_PART(macro) macro(0), macro(1)
#ifdef __AVX2__
#define X86(instruction) __builtin_ia32_##instruction##256
#endif
#else
typedef uint16 Vector;
typedef int16 Signed;
#define EACH_PART(macro) macro(0), macro(1), macro(2), macro(3)
#ifdef __AVX512BW__
#define X86(instruction) __builtin_ia32_##instruction##512
#endif
#endif

/* A vector whose pieces can be reached by number. Compilers turn such moves into shuffles;
 * assigning to a swizzle would be shorter, but crashes Oclgrind. */
typedef union {
    Vector all;
    Signed numbers;
    uint4 parts[LANES / 2];
    uint2 lanes[LANES];
    uint words[2 * LANES];
} Stored;

/* In each lane: word i of a, then word j of b. */
INLINE Vector weave(Vector a, int i, Vector b, int j) {
    Stored one = {a}, other = {b}, woven;
#pragma unroll
    for (int word = 0; word < 2 * LANES; word += 2) {
        woven.words[word] = one.words[word + i];
        woven.words[word + 1] = other.words[word + j];
    }
    return woven.all;
}

/* In each lane: the sum of a's two words, then that of b's. */
INLINE Vector add_across(Vector a, Vector b) {
    return weave(a, 0, b, 0) + weave(a, 1, b, 1);
}

/* In every 128 bits: lane i of a, then lane i of b. Moving lanes one by one would do on x86 too,
 * but compiles to six shuffles there. */
#ifdef X86
#define ZIPPED(word) word, word + 1, 2 * LANES + word, 2 * LANES + word + 1
#define FIRST_LANES(part) ZIPPED(4 * part)
#define SECOND_LANES(part) ZIPPED(4 * part + 2)

INLINE Vector zip(Vector a, Vector b, int i) {
    return i ? __builtin_shufflevector(a, b, EACH_PART(SECOND_LANES))
             : __builtin_shufflevector(a, b, EACH_PART(FIRST_LANES));
}
#else
INLINE Vector zip(Vector a, Vector b, int i) {
    Stored one = {a}, other = {b}, zipped;
#pragma unroll
    for (int lane = 0; lane < LANES; lane += 2) {
        zipped.lanes[lane] = one.lanes[lane + i];
        zipped.lanes[lane + 1] = other.lanes[lane + i];
    }
    return zipped.all;
}
#endif

/* The same 128 bits throughout. */
INLINE Vector repeat(uint4 part) {
    Stored repeated;
#pragma unroll
    for (int i = 0; i < LANES / 2; i++)
        repeated.parts[i] = part;
    return repeated.all;
}

/* Brings a line into the second cache. The address need not be valid. */
INLINE void fetch_early(__global const void *address) {
#ifdef X86
    __builtin_prefetch(address, 0, 2);
#endif
}
