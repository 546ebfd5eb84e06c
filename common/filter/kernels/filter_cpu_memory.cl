/* How the CPU shape reads the image and writes results. Each use of an x86 builtin has a portable
 * body beside it. */
#include "filter_lanes.cl"

/* Sums stay in registers only if all is inlined. Oclgrind cannot run what forcing that emits. */
#if defined(__x86_64__) || defined(__aarch64__)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

/* A tile is four vectors wide, since that many vectors of floats make one of bytes. */
#define TILE_VECTORS 4
#define TILE_VALUES (TILE_VECTORS * LANES)
#define CHUNK_VECTORS (TILE_ROWS * TILE_VECTORS)
#define CHUNK_VALUES (CHUNK_VECTORS * LANES)

#if defined(__clang__) && defined(__AVX2__) && LANES == 8
#define X86(instruction) __builtin_ia32_##instruction##256
#define TO_NEAREST_INTS(sums) __builtin_ia32_cvtps2dq256(sums)
#define TO_TRUNCATED_INTS(sums) __builtin_ia32_cvttps2dq256(sums)
#define TO_HALVES(sums) __builtin_ia32_vcvtps2ph256(sums, 0)
#define UNPACKED_ORDER 0, 4, 1, 5, 2, 6, 3, 7
#elif defined(__clang__) && defined(__AVX512BW__) && LANES == 16
#define X86(instruction) __builtin_ia32_##instruction##512
#define TO_NEAREST_INTS(sums) __builtin_ia32_cvtps2dq512_mask(sums, (int16)0, 0xffff, 4)
#define TO_TRUNCATED_INTS(sums) __builtin_ia32_cvttps2dq512_mask(sums, (int16)0, 0xffff, 4)
#define TO_HALVES(sums) __builtin_ia32_vcvtps2ph512_mask(sums, 0, (short16)0, 0xffff)
#define UNPACKED_ORDER 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15
#endif

#if STREAM
#define STORE(value, target) STREAM_STORE(value, target)
#else
#define STORE(value, target) (*(target) = (value))
#endif

/* Being volatile, it is done where it is written. Else compilers keep vectors that were loaded
 * before, in registers that they do not have. */
INLINE Floats load_floats(global const float *floats) {
#ifdef X86
    typedef Floats UnalignedFloats __attribute__((aligned(4)));
    return *(global const volatile UnalignedFloats *)floats;
#else
    return LOAD_LANES(floats);
#endif
}

INLINE void prefetch_chunk(global const Value *values) {
#ifdef X86
#pragma unroll
    for (int x = 0; x < CHUNK_VALUES; x += 64 / sizeof(Value))
        __builtin_prefetch((const void *)(size_t)(values + x));
#endif
}

/* One row of a tile. `results` is aligned to the row's size. */
INLINE void store_tile_row(const Floats sums[TILE_VECTORS], global Result *results) {
#if defined(X86) && OUT_TYPE == U8
    /* NaN and sums outside the range of int become INT_MIN, which packing saturates to 0. */
    WIDE(int) whole[TILE_VECTORS];
#pragma unroll
    for (int i = 0; i < TILE_VECTORS; i++) {
        Floats sum = LARGE_SUMS && sums[i] > 255.0f ? 255.0f : sums[i];
        whole[i] = ROUNDING == ROUND_AMD ? TO_TRUNCATED_INTS(sum + 0.5f) : TO_NEAREST_INTS(sum);
    }
    WIDE(int)
    bytes = __builtin_astype(
        X86(packuswb)(X86(packssdw)(whole[0], whole[1]), X86(packssdw)(whole[2], whole[3])),
        WIDE(int));
    STORE(__builtin_shufflevector(bytes, bytes, UNPACKED_ORDER), (global WIDE(int) *)results);
#else
#pragma unroll
    for (int i = 0; i < TILE_VECTORS; i++) {
#if OUT_TYPE == F32
        STORE(sums[i], (global Floats *)results + i);
#elif defined(X86) && OUT_TYPE == F16
        STORE(__builtin_astype(TO_HALVES(sums[i]), WIDE(short)), (global WIDE(short) *)results + i);
#else
        store_results(sums[i], results + i * LANES);
#endif
    }
#endif
}
