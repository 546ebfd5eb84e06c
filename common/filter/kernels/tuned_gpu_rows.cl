/* Filtering along the rows of a tile that is staged in local memory. The includer defines
 * STAGED_ROWS. Each item sums SPAN consecutive results:
 *
 *     <--------- ACROSS x SPAN --------->
 *     [ item 0 ][ item 8 ][ item 16 ]...  + mask width - 1     Neighbouring items take neighbouring
 *     [ item 1 ][ item 9 ][ item 17 ]...                       rows, so their loads share no bank.
 *        ... DOWN rows
 */
#define ITEMS (ACROSS * DOWN)
#define TILE_WIDTH (ACROSS * SPAN)

#define STRIDE 4
#define STAGED_VALUES (TILE_WIDTH + (MASK_WIDTH - 1) * CHANNELS)
#define STAGED_PITCH (STAGED_RUNS | 1) /* Odd, to put eight rows in different banks. */
#define STAGED_ROW(row) ((row) * STAGED_PITCH)
typedef float4 Staged;
#define to_staged(values) vload4(0, values)

#include "tuned_gpu_stage.cl"
#include "tuned_gpu_weights.cl"

/* A mask row goes this many taps at a time, so that their values fit in registers. */
#define CHUNK (CHANNELS == 1 ? 32 : 16)
#define WHOLE_CHUNKS (MASK_WIDTH - MASK_WIDTH % CHUNK)
#define CHUNK_RUNS(taps) DIVIDE_UP(SPAN + ((taps) - 1) * CHANNELS, 4)

INLINE int own_row(void) {
    const uint item = get_local_id(0);
    return item / (8 * ACROSS) * 8 + item % 8;
}

INLINE local float4 *own_runs(local float4 *tile, int row) {
    return tile + row * STAGED_PITCH + (uint)get_local_id(0) / 8 % ACROSS * (SPAN / 4);
}

INLINE void add_chunk(float *sums, Taps taps, int count, local const float4 *source) {
    float4 runs[CHUNK_RUNS(CHUNK)];
    UNROLL for (int i = 0; i < CHUNK_RUNS(CHUNK); i++) {
        if (i < CHUNK_RUNS(count))
            runs[i] = source[i];
    }
    UNROLL for (int u = 0; u < CHUNK; u++) {
        UNROLL for (int i = 0; i < SPAN; i++) {
            if (u < count)
                sums[i] += taps[u] * ((float *)runs)[i + u * CHANNELS];
        }
    }
}

INLINE void add_mask_row(float *sums, Taps taps, local const float4 *source) {
#pragma unroll 1
    for (int u = 0; u < WHOLE_CHUNKS; u += CHUNK)
        add_chunk(sums, taps + u, CHUNK, source + u / 4 * CHANNELS);
    if (MASK_WIDTH > WHOLE_CHUNKS)
        add_chunk(sums, taps + WHOLE_CHUNKS, MASK_WIDTH - WHOLE_CHUNKS,
                  source + WHOLE_CHUNKS / 4 * CHANNELS);
}

/* Sums replace the values that they came from, once the whole group has read those. */
INLINE void put_sums(const float *sums, local float4 *target) {
    UNROLL for (int i = 0; i < SPAN / 4; i++) target[i] = vload4(i, sums);
}
