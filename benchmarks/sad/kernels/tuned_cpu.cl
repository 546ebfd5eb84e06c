/* The search on a CPU. A work-item takes LANES macroblocks, one in each lane of a SIMD vector, so
 * no lane is idle at any range and every load is aligned.
 *
 * It first copies the reference around them into a window that has, for every pixel, a vector of
 * the four columns that start there:
 *
 *                      lane 0         lane 1
 *     window[y][x]   | x   .. x+3  |  x   .. x+3  | ...     of LANE_ROWS rows, from y down
 *     window[y][x+1] | x+1 .. x+4  |  x+1 .. x+4  | ...
 *
 * Then it takes the offsets STEP at a time: it finds the 4x4 costs, sums the larger blocks, and
 * either writes the 41 vectors to the table, one after another, or keeps each block's best.
 *
 * RANGE        the largest offset
 * TABLE        1 for the table, 0 for vectors
 * DEEP         whether pixels may be above 255; for vectors only
 * LANES        2, 4 or 8
 * WINDOW_ROWS  rows of offsets that the window covers at a time; a multiple of 4
 * STREAMING    whether the table is written past the cache */
#include "tuned_cpu_lanes.cl"
#include "vectors.cl"

#if DEEP
#include "tuned_cpu_deep.cl"
#else
#include "tuned_cpu_bytes.cl"
#endif

typedef Vector Cost;
#include "sad_sums.cl"

#define SPAN (2 * RANGE + 1)
#define POSITIONS (SPAN * SPAN)
#define STEPS ((POSITIONS + STEP - 1) / STEP)

/* Pictures are read in quads of four pixels. The window starts on one, so that each quad is wholly
 * inside the picture or wholly outside. */
#define MARGIN_QUADS ((RANGE + 3) / 4)
#define WINDOW_QUADS (2 * MARGIN_QUADS + 4)
#define WINDOW_WIDTH (4 * WINDOW_QUADS - 3)
#define WINDOW_HEIGHT(rows) ((rows) + 16 - LANE_ROWS)

typedef struct {
    __global const uint2 *quads;
    int width, height; /* In quads, and in rows. */
} Picture;

INLINE uint2 quad_at(Picture picture, int x, int y) {
    __global const uint2 *row =
        picture.quads + (size_t)clamp(y, 0, picture.height - 1) * picture.width;
    if (x < 0)
        return (row[0].x & 0xffff) * 0x10001;
    if (x >= picture.width)
        return (row[picture.width - 1].y >> 16) * 0x10001;
    return row[x];
}

/* Bytes come as u16, so a second row fits in the gaps of the first. */
INLINE uint2 lane_at(Picture picture, int x, int y) {
    return DEEP ? quad_at(picture, x, y) : quad_at(picture, x, y) | quad_at(picture, x, y + 1) << 8;
}

/* Makes the three vectors between two that lie a quad apart. */
INLINE void slide(Stored *vectors) {
    Vector left = vectors[0].all, right = vectors[4].all, middle = 0;
    middle.even = left.odd;
    middle.odd = right.even;
    vectors[1].all = left >> 16 | middle << 16;
    vectors[2].all = middle;
    vectors[3].all = middle >> 16 | right << 16;
}

INLINE void fill_window(Stored window[][WINDOW_WIDTH], int height, Picture reference,
                        const int2 corners[LANES], int down) {
    for (int lane = 0; lane < LANES; lane++)
        for (int y = 0; y < height; y++)
#pragma unroll
            for (int x = 0; x < WINDOW_QUADS; x++)
                window[y][4 * x].lanes[lane] = lane_at(
                    reference, corners[lane].x - MARGIN_QUADS + x, corners[lane].y + down + y);
    for (int y = 0; y < height; y++)
#pragma unroll
        for (int x = 0; x < WINDOW_QUADS - 1; x++)
            slide(&window[y][4 * x]);
}

/* The costs of all blocks, where `places` are the macroblock's corner in the window at each offset.
 */
INLINE void find_costs(Stored pixels[][4], const Stored *const places[STEP], Vector costs[BLOCKS]) {
#pragma unroll
    for (int cell = 0; cell < 16; cell++) {
        Vector sums[STEP];
#pragma unroll
        for (int i = 0; i < STEP; i++) {
            sums[i] = 0;
#pragma unroll
            for (int y = cell / 4 * 4; y < cell / 4 * 4 + 4; y += LANE_ROWS)
                sums[i] += lane_sums(pixels[y / LANE_ROWS][cell % 4].all,
                                     places[i][y * WINDOW_WIDTH + cell % 4 * 4].all);
        }
        costs[FIRST_4X4 + cell] = pack_costs(sums);
    }
    sum_blocks(costs);
}

/* A rank is an offset's place in the order that breaks ties, with gaps, in 16 bits: |dx| + |dy|,
 * then dy, then the sign of dx. */
INLINE uint4 ranks_of(uint4 x, uint4 y) {
    uint4 distance = abs(as_int4(x - RANGE)) + abs(as_int4(y - RANGE));
    return (distance * SPAN + y) * 2 + ((RANGE - x) >> 31);
}

INLINE int2 offset_of(uint rank) {
    int dy = (int)(rank / 2 % SPAN) - RANGE, reach = rank / 2 / SPAN - abs(dy);
    return (int2)(rank % 2 ? reach : -reach, dy);
}

__kernel void search_lanes(__global uint *result, __global const uint2 *frame_quads,
                           __global const uint2 *reference_quads, int columns, int macroblocks,
                           int above, int height) {
    Picture frame = {frame_quads, 4 * columns, macroblocks / columns * 16};
    Picture reference = {reference_quads, 4 * columns, height};
    int first = get_global_id(0) * LANES;

    int2 corners[LANES];
    Stored pixels[16 / LANE_ROWS][4];
    for (int lane = 0; lane < LANES; lane++) {
        int macroblock = min(first + lane, macroblocks - 1);
        corners[lane] = (int2)(macroblock % columns * 4, macroblock / columns * 16);
        for (int y = 0; y < 16; y += LANE_ROWS)
            for (int x = 0; x < 4; x++)
                pixels[y / LANE_ROWS][x].lanes[lane] =
                    lane_at(frame, corners[lane].x + x, corners[lane].y + y);
    }

#if TABLE
    __global Vector *table = (__global Vector *)result + get_global_id(0) * STEPS * BLOCKS;
#else
    Best best[BLOCKS];
    for (int block = 0; block < BLOCKS; block++)
        best[block] = no_best();
#endif
    Stored window[WINDOW_HEIGHT(WINDOW_ROWS < SPAN ? WINDOW_ROWS : SPAN)][WINDOW_WIDTH];
    for (int top = 0; top < SPAN; top += WINDOW_ROWS) {
        int rows = min(SPAN - top, WINDOW_ROWS);
        fill_window(window, WINDOW_HEIGHT(rows), reference, corners, above - RANGE + top);
        for (uint position = 0; position < rows * SPAN; position += STEP) {
            const Stored *places[STEP];
#pragma unroll
            for (uint i = 0; i < STEP; i++) {
                uint at = min(position + i, (uint)rows * SPAN - 1);
                places[i] = &window[at / SPAN][at % SPAN + 4 * MARGIN_QUADS - RANGE];
            }
            Vector costs[BLOCKS];
            find_costs(pixels, places, costs);
#if TABLE
#pragma unroll
            for (int block = 0; block < BLOCKS; block++, table++)
                if (STREAMING)
                    STREAM_STORE(costs[block], table);
                else
                    *table = costs[block];
#else
            uint4 at = min(top * SPAN + position + (uint4)(0, 1, 2, 3), (uint)POSITIONS - 1);
            Vector ranks = spread_ranks(ranks_of(at % SPAN, at / SPAN));
#pragma unroll
            for (int block = 0; block < BLOCKS; block++)
                keep_best(&best[block], costs[block], ranks);
#endif
        }
    }
#if TABLE
    end_streaming();
#else
    for (int lane = 0; lane < min(LANES, macroblocks - first); lane++)
        for (int block = 0; block < BLOCKS; block++) {
            uint2 found = best_in_lane(&best[block], lane);
            vstore3((uint3)(as_uint2(offset_of(found.y)), found.x),
                    (size_t)(first + lane) * BLOCKS + block, result);
        }
#endif
}
