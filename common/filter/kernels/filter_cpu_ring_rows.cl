/* The ring's layout, and the work on it that the main loop leaves out: the ends of rows. */
#include "filter_cpu_ring_chunks.cl"

/* The window, the tile's rows that come in and the one after those; in whole tiles. */
#define RING_ROWS ((WINDOW_ROWS + 2 * TILE_ROWS) / TILE_ROWS * TILE_ROWS)
/* Room for the left border, such that what follows starts a cache line. */
#define MARGIN ROUND_UP(LEFT_VALUES, 16)
/* Conversion runs this far ahead of the row pass, so that its stores have reached the cache. */
#define LEAD (SEPARABLE ? whole_chunks(IN_PLACE ? 0 : RIGHT_VALUES) + CHUNK_VALUES : 0)

NEEDS_SCRATCH(2 * CHUNK_VALUES + RING_ROWS * RING_PITCH);

INLINE int whole_chunks(int values) {
    return ROUND_UP(values, CHUNK_VALUES);
}

INLINE global float *ring_row(global float *ring, int y) {
    return ring + (uint)y % RING_ROWS * RING_PITCH;
}

/* A row of the strip's window. */
typedef struct {
    int index; /* In the input, or -1 for zeros. */
    global const Value *source;
    global float *target;
    int begin, end; /* The chunks that the main loop reads straight from the image, in its turn. */
} Row;

INLINE Row find_row(INPUT input, Band band, Strip strip, int y, global float *ring) {
    int index = window_row(band, strip.y + y), reach = IN_PLACE ? RIGHT_VALUES : 0;
    int end = min(strip.values + CHUNK_VALUES - 1, input_values(band) - strip.x - reach);
    end = index < 0 ? 0 : max(end, 0) / CHUNK_VALUES * CHUNK_VALUES;
    int begin = IN_PLACE ? whole_chunks(max(LEFT_VALUES - strip.x, 0)) : LEAD;
    return (Row){index, input + max(index, 0) * input_values(band) + strip.x, ring_row(ring, y),
                 min(begin, end), end};
}

/* Where the row's value 0 is staged. Halves end where floats would, so that the row pass's wider
 * results never overtake them. */
INLINE global Source *staged(Row row) {
    const int room = RING_PITCH - MARGIN;
    return (global Source *)(row.target + room) - room;
}

/* Where the row pass finds the chunk at `x`. */
INLINE global const Source *source_at(Row row, int x) {
#if IN_PLACE
    if (x >= row.begin && x < row.end)
        return row.source + x;
#endif
    return staged(row) + x;
}

INLINE Chunk chunk_at(Row row, int x) {
    return (Chunk){row.source + x, (global Floats *)(row.target + x), row.source + x};
}

/* The chunk to convert while the one at `x` is filtered: one LEAD further on, which may be in the
 * next row. Past those, converting a spare chunk costs less than a branch among the sums would. */
INLINE Chunk chunk_ahead(Row row, Row next, int x, global float *ring) {
    global float *spare = ring - MARGIN + RING_ROWS * RING_PITCH;
    const Chunk idle = {(global const Value *)spare, (global Floats *)(spare + CHUNK_VALUES)};
    int past = x + LEAD - max(row.end, LEAD);
    return past < 0 ? chunk_at(row, x + LEAD) : past < next.begin ? chunk_at(next, past) : idle;
}

/* Stages what the main loop does not. The first row has none before it to convert its lead. */
INLINE void stage_ends(INPUT input, Band band, Strip strip, Row row, bool is_first) {
    const int left = strip.x - LEFT_VALUES;
#if IN_PLACE
    if (row.begin > 0)
        stage_span(input, band, row.index, left, strip.x + row.begin + RIGHT_VALUES,
                   staged(row) - LEFT_VALUES);
    if (row.end >= strip.values)
        return;
    int tail = row.end - LEFT_VALUES;
#else
    stage_span(input, band, row.index, left, strip.x, staged(row) - LEFT_VALUES);
    for (int x = 0; is_first && x < row.begin; x += CHUNK_VALUES)
        move_chunk(chunk_at(row, x));
    int tail = row.end;
#endif
    stage_span(input, band, row.index, strip.x + tail, strip.x + strip.values + RIGHT_VALUES,
               staged(row) + tail);
}

/* The last chunk overhangs the strip. Its sums go in the output's padding, but stale data there
 * could be denormal, which some cores are very slow on. Stale halves always give normal floats. */
INLINE void clear_overhang(Strip strip, global float *ring) {
    for (int y = 0; y < RING_ROWS; y++)
        for (int x = strip.values; x < whole_chunks(strip.values); x++)
            ring_row(ring, y)[x + RIGHT_VALUES] = 0;
}
