/* A group's view of one macroblock's search, in local memory, and the costs that follow from it.
 *
 * A line is 16 pixels, packed into words. Offsets are numbered dy * SPAN + dx, and so are the lines
 * of the search window, of which one starts at every pixel:
 *
 *          dx = 0  1  2                    Offset p compares the macroblock's rows with
 *     dy = 0   [0--[1--[2-----]---]---]    lines p, p + SPAN, ... p + 15 * SPAN.
 *     dy = 1   [SPAN----------]
 *
 * So any run of offsets reads consecutive lines, one load each, even where it wraps to the next dy.
 * An item takes STEP offsets; lines are dealt out to STEP planes to keep its neighbours' adjacent.
 */
#include "sad_sums.cl"
#include "words.cl"

#define SPAN (2 * RANGE + 1)
#define POSITIONS (SPAN * SPAN)

/* A quad is four pixels: one row of a 4x4 block. In the pictures it is two words. */
#if DEEP
typedef uint2 Quad;
typedef uint8 Line;
#define to_quad(words) (words)
#else
typedef uint Quad;
typedef uint4 Line;
INLINE Quad to_quad(uint2 words) {
    words |= words >> 8;
    return (words.x & 0xffff) | words.y << 16;
}
#endif
#define LINE_WORDS (4 + 4 * DEEP)
#define WORD_PIXELS (16 / LINE_WORDS)

/* The window starts SKEW pixels early, on a whole quad. */
#define SKEW (ROUND_UP(RANGE, 4) - RANGE)
#define WINDOW_QUADS ((SKEW + SPAN - 1) / 4 + 5)
#define LINES (RUN + 15 * SPAN)
#define WINDOW_ROWS (DIVIDE_UP(LINES, SPAN) + 1)
#define PLANE (ROUND_UP(DIVIDE_UP(LINES, STEP), 8) + 8 / STEP)

typedef struct {
    Line lines[STEP][PLANE];
    Line macroblock[16];
    Quad window[WINDOW_ROWS * WINDOW_QUADS];
} Search;

/* Both pictures' rows are `quads` long. The reference has `height` of them, `above` before the
 * frame's first. `corner` is the macroblock's, in quads and rows. */
typedef struct {
    global const uint2 *frame, *reference;
    int quads, above, height;
    int2 corner;
} Pictures;

INLINE Quad reference_quad(Pictures pictures, int x, int y) {
    int row = clamp(pictures.above + y, 0, pictures.height - 1);
    uint2 words = pictures.reference[row * pictures.quads + clamp(x, 0, pictures.quads - 1)];
    uint edge = x < 0 ? words.x & 0xffff : words.y >> 16;
    return to_quad(x < 0 || x >= pictures.quads ? (uint2)(edge * 0x10001) : words);
}

INLINE Line line_at(local const Quad *row, uint x) {
    local const uint *words = (local const uint *)row + x / WORD_PIXELS;
    uint bits = x % WORD_PIXELS * (32 / WORD_PIXELS);
    Line line;
    UNROLL for (int i = 0; i < LINE_WORDS; i++) {
        ((uint *)&line)[i] = straddle(words[i], words[i + 1], bits);
    }
    return line;
}

/* Makes the lines for RUN offsets from `start`. The whole group calls it. */
INLINE void prepare_run(local Search *search, Pictures pictures, uint start) {
    const uint item = get_local_id(0);
    const int2 origin = pictures.corner + (int2)(-(RANGE + SKEW) / 4, (int)(start / SPAN) - RANGE);
    UNROLL for (uint first = 0; first < 64; first += ITEMS) {
        uint i = first + item;
        if (i < 64)
            ((local Quad *)search->macroblock)[i] =
                to_quad(pictures.frame[(pictures.corner.y + i / 4) * pictures.quads +
                                       pictures.corner.x + i % 4]);
    }
    UNROLL for (uint first = 0; first < WINDOW_ROWS * WINDOW_QUADS; first += ITEMS) {
        uint i = min(first + item, (uint)(WINDOW_ROWS * WINDOW_QUADS));
        Quad quad =
            reference_quad(pictures, origin.x + i % WINDOW_QUADS, origin.y + i / WINDOW_QUADS);
        if (i < WINDOW_ROWS * WINDOW_QUADS)
            search->window[i] = quad;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < LINES; i += ITEMS) {
        uint place = start % SPAN + i;
        search->lines[i % STEP][i / STEP] =
            line_at(search->window + place / SPAN * WINDOW_QUADS, place % SPAN + SKEW);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE uint add_differences(uint sum, Quad a, Quad b) {
#if DEEP
    return add_ushort_differences(add_ushort_differences(sum, a.x, b.x), a.y, b.y);
#else
    return add_byte_differences(sum, a, b);
#endif
}

/* The sixteen 4x4 costs of each of the run's STEP offsets from `STEP * step` on. */
INLINE void find_cells(local const Search *search, uint step, uint cells[STEP][16]) {
    UNROLL for (int y = 0; y < 16; y++) {
        /* Hoisted out of the caller's loop, a deep macroblock would not fit in registers. */
        Line own =
            DEEP ? *(volatile local const Line *)&search->macroblock[y] : search->macroblock[y];
        UNROLL for (int offset = 0; offset < STEP; offset++) {
            int place = offset + y * SPAN;
            Line line = search->lines[place % STEP][step + place / STEP];
            UNROLL for (int x = 0; x < 4; x++) {
                uint *cell = &cells[offset][y / 4 * 4 + x];
                *cell = add_differences(y % 4 ? *cell : 0, ((Quad *)&own)[x], ((Quad *)&line)[x]);
            }
        }
    }
}

#define SEARCH_PARAMETERS                                                                          \
    global const uint2 *restrict frame, global const uint2 *restrict reference, int columns,       \
        int above, int height
#define PICTURES(macroblock)                                                                       \
    {frame, reference, 4 * columns,                                                                \
     above, height,    (int2)((macroblock) % columns * 4, (macroblock) / columns * 16)}
