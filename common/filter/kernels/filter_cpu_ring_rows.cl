/* The ring's layout, and the work on it that the main loop leaves out: the ends of rows. */
#include "filter_cpu_ring_chunks.cl"

#define RING_ROWS (WINDOW_ROWS + TILE_ROWS + 1)
/* Room for the left border, such that what follows starts a cache line. */
#define MARGIN ((LEFT_VALUES + 15) / 16 * 16)
/* Conversion runs this far ahead of the row pass, so that its stores have reached the cache. */
#define LEAD (SEPARABLE ? whole_chunks(RIGHT_VALUES) + CHUNK_VALUES : 0)

NEEDS_SCRATCH(RING_ROWS *RING_PITCH + 2 * CHUNK_VALUES);

INLINE int whole_chunks(int values) {
    return (values + CHUNK_VALUES - 1) / CHUNK_VALUES * CHUNK_VALUES;
}

INLINE global float *ring_row(global float *ring, int y) {
    return ring + (uint)y % RING_ROWS * RING_PITCH;
}

/* The chunks of a strip's row that the main loop reads straight from the image. */
typedef struct {
    int begin, end;
} Inner;

INLINE Inner find_inner(Band band, Strip strip, int row) {
    int reach = NEEDS_CONVERSION ? 0 : RIGHT_VALUES;
    int end = min(strip.values + CHUNK_VALUES - 1, input_values(band) - strip.x - reach);
    end = row < 0 ? 0 : max(end, 0) / CHUNK_VALUES * CHUNK_VALUES;
    int begin = NEEDS_CONVERSION ? LEAD : whole_chunks(max(LEFT_VALUES - strip.x, 0));
    return (Inner){min(begin, end), end};
}

/* Converts the rest of row `y` of the strip's window. */
INLINE void convert_ends(INPUT input, Band band, Strip strip, int y, global float *ring) {
    int row = window_row(band, strip.y + y);
    Inner inner = find_inner(band, strip, row);
    global float *target = ring_row(ring, y);
#if NEEDS_CONVERSION
    convert_span(input, band, row, strip.x - LEFT_VALUES, strip.x, target - LEFT_VALUES);
    for (int x = 0; x < inner.begin; x += CHUNK_VALUES) {
        global const Value *source = input + row * input_values(band) + strip.x + x;
        move_chunk((Chunk){source, (global Floats *)(target + x), source});
    }
    int tail = inner.end;
#else
    if (inner.begin > 0)
        convert_span(input, band, row, strip.x - LEFT_VALUES, strip.x + inner.begin + RIGHT_VALUES,
                     target - LEFT_VALUES);
    if (inner.end >= strip.values)
        return;
    int tail = inner.end - LEFT_VALUES;
#endif
    convert_span(input, band, row, strip.x + tail, strip.x + strip.values + RIGHT_VALUES,
                 target + tail);
}

/* The last chunk overhangs the strip. Its sums go in the output's padding, but stale data there
 * could be denormal, which some cores are very slow on. */
INLINE void clear_overhang(Strip strip, global float *ring) {
    for (int y = 0; y < RING_ROWS; y++)
        for (int x = strip.values; x < whole_chunks(strip.values); x++)
            ring_row(ring, y)[x + RIGHT_VALUES] = 0;
}
