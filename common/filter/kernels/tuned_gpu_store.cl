/* How the GPU kernels write results: 4, 8 or 16 consecutive values, aligned to their size. */
#define LANES 4
#include "filter_lanes.cl"
#include "words.cl"

INLINE uint pack_halves(float low, float high) {
    uint word;
#if PTX
    __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low));
#else
    vstore_half2_rte((float2)(low, high), 0, (half *)&word);
#endif
    return word;
}

#if PTX
#define RESULT_SIZE (OUT_TYPE == U8 ? 1 : OUT_TYPE == F16 ? 2 : 4)

/* PTX's conversions saturate, and give 0 for NaN. */
INLINE int round_sum(float sum) {
    int whole;
    if (ROUNDING == ROUND_AMD)
        __asm__("cvt.rzi.s32.f32 %0, %1;" : "=r"(whole) : "f"(sum + 0.5f));
    else
        __asm__("cvt.rni.s32.f32 %0, %1;" : "=r"(whole) : "f"(sum));
    return whole;
}

/* Shifts the word up by two bytes, and puts two results under it. */
INLINE uint push_bytes(uint word, const float *sums) {
    __asm__("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
            : "+r"(word)
            : "r"(round_sum(sums[1])), "r"(round_sum(sums[0])));
    return word;
}

INLINE uint pack_word(const float *sums) {
    return OUT_TYPE == U8    ? push_bytes(push_bytes(0, sums + 2), sums)
           : OUT_TYPE == F16 ? pack_halves(sums[0], sums[1])
           : OUT_TYPE == F32 ? as_uint(sums[0])
                             : as_uint(round_sum(sums[0]));
}

INLINE void store_run(const float *sums, int count, global Result *results) {
    const int size = count * RESULT_SIZE;
    UNROLL for (int i = 0; i < 4; i++) {
        if (16 * i >= size)
            continue;
        uint4 words = 0;
        UNROLL for (int word = 0; word < 4; word++) {
            if (4 * word < size)
                ((uint *)&words)[word] = pack_word(sums + (16 * i + 4 * word) / RESULT_SIZE);
        }
        if (size == 4)
            *(global uint *)results = words.x;
        else if (size == 8)
            *(global uint2 *)results = words.xy;
        else
            ((global uint4 *)results)[i] = words;
    }
}
#else
INLINE void store_run(const float *sums, int count, global Result *results) {
    UNROLL for (int i = 0; i < 4; i++) {
        if (4 * i < count)
            store_results(vload4(i, sums), results + 4 * i);
    }
}
#endif
