/* The search on a CPU. A batch is LANES macroblocks, one in each lane of a SIMD vector, so
 * no lane is idle at any range and every load is aligned.
 *
 * A work-item copies the reference around them into a window that has, for every pixel, a vector of
 * the four columns that start there:
 *
 *                      lane 0         lane 1
 *     window[y][x]   | x   .. x+3  |  x   .. x+3  | ...     of LANE_ROWS rows, from y down
 *     window[y][x+1] | x+1 .. x+4  |  x+1 .. x+4  | ...
 *
 * It takes the offsets STEP at a time: it finds the 4x4 costs, sums the larger blocks, and
 * either writes the 41 vectors to the table, one after another, or keeps each block's best.
 *
 * RANGE        the largest offset
 * TABLE        1 for the table, 0 for vectors
 * DEEP         whether pixels may be above 255; for vectors only
 * LANES        2, 4 or 8
 * BATCHES      how many a work-item takes, one after another
 * WINDOW_ROWS  rows of offsets that the window covers at a time; a multiple of 4
 * STREAMING    whether the table is written past the cache
 * PREFETCHES   if not, how many times each of its vectors is asked for ahead */
#include "tuned_cpu_lanes.cl"
#include "vectors.cl"

#if DEEP
#include "tuned_cpu_deep.cl"
#else
#include "tuned_cpu_bytes.cl"
#endif

#include "sad_blocks.cl"
#include "tuned_cpu_window.cl"

#define SPAN (2 * RANGE + 1)
#define STEPS ((SPAN * SPAN + STEP - 1) / STEP)
#define MOST_ROWS (WINDOW_ROWS < SPAN ? WINDOW_ROWS : SPAN)

/* The offsets that the window covers, in order. The last is repeated, to fill its step. There is
 * spare room for listing them eight at a time. */
typedef struct {
    uint places[MOST_ROWS * SPAN + 16]; /* Of the macroblocks' corner, in bytes into the window. */
    uint ranks[MOST_ROWS * SPAN + 16];
} Offsets;

/* A rank is an offset's place in the order that breaks ties, with gaps, in 16 bits: |dx| + |dy|,
 * then dy, then the sign of dx. */
INLINE void list_offsets(Offsets *offsets, int top, int rows) {
    for (int y = 0; y < rows; y++)
#pragma unroll
        for (int x = 0; x < SPAN + STEP - 1; x += 8) {
            int8 dx = min(x - RANGE + (int8)(0, 1, 2, 3, 4, 5, 6, 7), (int8)RANGE);
            int8 distance = max(dx, -dx) + (int)abs(top + y - RANGE);
            int8 places = (y * WINDOW_WIDTH + 4 * MARGIN_QUADS + dx) * (int)sizeof(Vector);
            int8 ranks = (distance * SPAN + top + y) * 2 + ((dx > 0) & 1);
            vstore8(as_uint8(places), 0, offsets->places + y * SPAN + x);
            vstore8(as_uint8(ranks), 0, offsets->ranks + y * SPAN + x);
        }
}

/* A sink takes each block's costs as they are made. */
#if TABLE
typedef __global Vector *Sink;

/* The table holds blocks in the order in which they are made: a streamed line that is left half
 * written can cost several times a whole one. */
INLINE void take(Sink *sink, int block, Vector costs) {
    if (STREAMING) {
        STREAM_STORE(costs, *sink);
    } else {
        **sink = costs;
#pragma unroll
        for (int i = 1; i <= PREFETCHES; i++) /* A store must wait for its line. */
            fetch_early(*sink + i * 16384 / sizeof(Vector));
    }
    ++*sink;
}
#else
typedef struct {
    Best best[BLOCKS];
    Vector ranks; /* Of this step's offsets. */
} Sink;

INLINE void take(Sink *sink, int block, Vector costs) {
    keep_best(&sink->best[block], costs, sink->ranks);
}

/* Turns one lane's ranks back into offsets. */
INLINE void write_vectors(const Sink *sink, int lane, __global int *vectors) {
    for (int block = 0; block < BLOCKS; block++, vectors += 3) {
        uint2 found = best_in_lane(&sink->best[block], lane);
        uint cost = found.x, rank = found.y;
        int dy = (int)(rank / 2 % SPAN) - RANGE, reach = rank / 2 / SPAN - abs(dy);
        vectors[0] = rank % 2 ? reach : -reach;
        vectors[1] = dy;
        vectors[2] = cost;
    }
}
#endif

/* The costs of the 4x4 block in a column and row of the macroblock. */
INLINE Vector cell_costs(Stored pixels[][4], const Stored *const places[STEP], int column,
                         int row) {
    Vector sums[STEP];
#pragma unroll
    for (int i = 0; i < STEP; i++) {
        sums[i] = 0;
#pragma unroll
        for (int y = 0; y < 4; y += LANE_ROWS)
            sums[i] += lane_sums(pixels[4 / LANE_ROWS * row + y / LANE_ROWS][column].all,
                                 places[i][(4 * row + y) * WINDOW_WIDTH + 4 * column].all);
    }
    return pack_costs(sums);
}

/* Sums four blocks in a square to two wide blocks, two tall blocks and the whole. */
INLINE Vector take_sums(Sink *sink, const Vector parts[4], int2 wide, int tall, int whole) {
    Vector top = parts[0] + parts[1], bottom = parts[2] + parts[3];
    take(sink, wide.x, top);
    take(sink, wide.y, bottom);
    take(sink, tall, parts[0] + parts[2]);
    take(sink, tall + 1, parts[1] + parts[3]);
    take(sink, whole, top + bottom);
    return top + bottom;
}

/* On x86 a quarter is so short that a loop's addressing would show. Unrolling the portable code
 * only makes it slower to run, and much slower to build. */
#ifdef X86
#define UNROLL_QUARTERS _Pragma("unroll")
#else
#define UNROLL_QUARTERS _Pragma("unroll 1")
#endif

INLINE void search_step(Sink *sink, Stored pixels[][4], const Stored *const places[STEP]) {
    Vector quarters[4];
    UNROLL_QUARTERS
    for (int y = 0; y < 2; y++) {
        UNROLL_QUARTERS
        for (int x = 0; x < 2; x++) {
            Vector cells[4];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                int column = 2 * x + i % 2, row = 2 * y + i / 2;
                cells[i] = cell_costs(pixels, places, column, row);
                take(sink, FIRST_4X4 + 4 * row + column, cells[i]);
            }
            quarters[2 * y + x] = take_sums(sink, cells, FIRST_4X8 + 4 * y + x + (int2)(0, 2),
                                            FIRST_8X4 + 4 * y + 2 * x, FIRST_8X8 + 2 * y + x);
        }
    }
    take_sums(sink, quarters, FIRST_8X16 + (int2)(0, 1), FIRST_16X8, FIRST_16X16);
}

/* How many of the offsets in `rows` rows can be searched once `copied` rows of the window are
 * there. The table's steps are taken as early as can be, so that memory is busy with their stores
 * while the next row is copied. Vectors store nothing, and are faster in one go. */
INLINE int ready_offsets(int copied, int rows) {
    int whole_rows = rows - (WINDOW_HEIGHT(rows) - copied);
    if (whole_rows == rows)
        return rows * SPAN;
    return TABLE ? whole_rows * SPAN / STEP * STEP : 0;
}

/* Searches `rows` rows of offsets, from row `top` on. */
INLINE void search_window(Sink *sink, Stored pixels[][4], Picture reference, const Corners *corners,
                          int top, int rows) {
    Stored window[WINDOW_HEIGHT(MOST_ROWS)][WINDOW_WIDTH];
    Offsets offsets;
    list_offsets(&offsets, top, rows);
    int position = 0;
    for (int y = 1 - LANE_ROWS; y < WINDOW_HEIGHT(rows); y++) {
        copy_window_row(window, y, reference, corners, top - RANGE);
        for (int ready = ready_offsets(y + 1, rows); position < ready; position += STEP) {
            const Stored *places[STEP];
#pragma unroll
            for (int i = 0; i < STEP; i++)
                places[i] = (const Stored *)((const char *)window + offsets.places[position + i]);
#if !TABLE
            sink->ranks = spread_ranks(offsets.ranks + position);
#endif
            search_step(sink, pixels, places);
        }
    }
}

/* Searches the LANES macroblocks of one batch. */
INLINE void search_batch(int batch, __global int *result, __global const uint4 *frame,
                         Picture reference, int macroblocks, int above) {
    const int first = batch * LANES, columns = reference.width / 2;
    Corners corners;
    for (int lane = 0; lane < LANES; lane++) {
        int macroblock = min(first + lane, macroblocks - 1);
        corners.x.lanes[lane] = macroblock % columns * 2;
        corners.y.lanes[lane] = macroblock / columns * 16;
    }
    Stored pixels[16 / LANE_ROWS][4];
    copy_macroblocks(pixels, (Picture){frame, 2 * columns, macroblocks / columns * 16}, &corners);
    corners.y.numbers += above;

#if TABLE
    Sink sink = (__global Vector *)result + (size_t)batch * STEPS * BLOCKS;
#else
    Sink sink;
    for (int block = 0; block < BLOCKS; block++)
        clear_best(&sink.best[block]);
#endif
    for (int top = 0; top < SPAN; top += WINDOW_ROWS)
        search_window(&sink, pixels, reference, &corners, top, min(SPAN - top, WINDOW_ROWS));
#if !TABLE
    for (int lane = 0; lane < min(LANES, macroblocks - first); lane++)
        write_vectors(&sink, lane, result + (size_t)(first + lane) * BLOCKS * 3);
#endif
}

__kernel void search_lanes(__global int *result, __global const uint4 *frame,
                           __global const uint4 *reference, int columns, int macroblocks, int above,
                           int height) {
    const int first = get_global_id(0) * BATCHES;
#pragma unroll 1
    for (int batch = first; batch < first + BATCHES && batch * LANES < macroblocks; batch++)
        search_batch(batch, result, frame, (Picture){reference, 2 * columns, height}, macroblocks,
                     above);
#if TABLE
    if (STREAMING)
        END_STREAMING();
#endif
}
