/* The column of a separable filter, for DEPTH rows of four values. The includer defines the memory
 * that those are in, as COLUMN_SPACE, and how many taps are unrolled, as COLUMN_CHUNK. */
#include "tuned_gpu_store.cl"
#include "tuned_gpu_weights.cl"

#define WHOLE_COLUMN_CHUNKS (MASK_HEIGHT - MASK_HEIGHT % COLUMN_CHUNK)

INLINE void add_column_chunk(float4 *sums, Taps taps, int count, COLUMN_SPACE const float4 *source,
                             int pitch) {
    UNROLL for (int row = 0; row < DEPTH + COLUMN_CHUNK - 1; row++) {
        if (row >= DEPTH + count - 1)
            continue;
        const float4 values = source[row * pitch];
        UNROLL for (int i = 0; i < DEPTH; i++) {
            if (row >= i && row - i < count)
                sums[i] += taps[row - i] * values;
        }
    }
}

/* `source` is the top tap of the result at (x, y), and has rows enough to overhang the band. */
INLINE void filter_column(COLUMN_SPACE const float4 *source, int pitch, Taps taps,
                          global Result *restrict output, Band band, int x, int y) {
    if (x >= output_values(band) || y >= band.rows)
        return;
    float4 sums[DEPTH] = {0};
#pragma unroll 1
    for (int v = 0; v < WHOLE_COLUMN_CHUNKS; v += COLUMN_CHUNK)
        add_column_chunk(sums, taps + v, COLUMN_CHUNK, source + v * pitch, pitch);
    if (MASK_HEIGHT > WHOLE_COLUMN_CHUNKS)
        add_column_chunk(sums, taps + WHOLE_COLUMN_CHUNKS, MASK_HEIGHT - WHOLE_COLUMN_CHUNKS,
                         source + WHOLE_COLUMN_CHUNKS * pitch, pitch);

    output += y * band.pitch + x;
    if (y + DEPTH <= band.rows) {
        UNROLL for (int i = 0; i < DEPTH; i++)
            store_run((float *)&sums[i], 4, output + i * band.pitch);
    } else {
        UNROLL for (int i = 0; i < DEPTH; i++) {
            if (y + i < band.rows)
                store_run((float *)&sums[i], 4, output + i * band.pitch);
        }
    }
}
