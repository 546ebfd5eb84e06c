/* Copies pixels from the pictures into lanes.
 *
 * Pictures are read in runs of sixteen pixels that line up with the macroblocks, so each run is
 * wholly inside the picture or wholly outside. A lane holds a quad: four of those columns. A
 * macroblock's corner is its run and its first row. */

#define MARGIN_QUADS ((RANGE + 3) / 4)
#define MARGIN_RUNS ((RANGE + 15) / 16)
#define WINDOW_QUADS (2 * MARGIN_QUADS + 4)
#define WINDOW_WIDTH (4 * WINDOW_QUADS - 3)
#define WINDOW_HEIGHT(rows) ((rows) + 16 - LANE_ROWS)

typedef struct {
    __global const uint8 *runs;
    int width, height; /* In runs, and in rows. */
} Picture;

INLINE uint8 run_at(Picture picture, int x, int y) {
    __global const uint8 *row =
        picture.runs + (size_t)clamp(y, 0, picture.height - 1) * picture.width;
    fetch_early(row + x + LANES); /* For the next work-item; hardware tracks too few rows. */
    if (x < 0)
        return (row[0].s0 & 0xffff) * 0x10001;
    if (x >= picture.width)
        return (row[picture.width - 1].s7 >> 16) * 0x10001;
    return row[x];
}

/* Transposes: takes the run at (x, y) from each corner, and gives its four quads in lanes. */
INLINE void read_quads(Stored quads[4], Picture picture, const int2 corners[LANES], int x, int y) {
#pragma unroll
    for (int lane = 0; lane < LANES; lane++) {
        uint8 run = run_at(picture, corners[lane].x + x, corners[lane].y + y);
        quads[0].lanes[lane] = run.s01;
        quads[1].lanes[lane] = run.s23;
        quads[2].lanes[lane] = run.s45;
        quads[3].lanes[lane] = run.s67;
    }
}

/* Bytes come as u16, so a second row fits in the gaps of the first. */
INLINE Vector add_row(Vector upper, Vector lower) {
    return DEEP ? lower : upper | lower << 8;
}

INLINE void copy_macroblocks(Stored pixels[][4], Picture frame, const int2 corners[LANES]) {
    for (int y = 0; y < 16; y += LANE_ROWS) {
        Stored upper[4], lower[4];
        read_quads(upper, frame, corners, 0, y);
        read_quads(lower, frame, corners, 0, y + LANE_ROWS - 1);
#pragma unroll
        for (int i = 0; i < 4; i++)
            pixels[y / LANE_ROWS][i].all = add_row(upper[i].all, lower[i].all);
    }
}

/* Makes the three vectors between two that lie a quad apart. */
INLINE void slide(Stored *vectors) {
    Vector left = vectors[0].all, right = vectors[4].all, middle = weave(left, 1, right, 0);
    vectors[1].all = left >> 16 | middle << 16;
    vectors[2].all = middle;
    vectors[3].all = middle >> 16 | right << 16;
}

/* The window's first row is `down` rows below each corner. Where a lane has two rows, a first turn
 * at y = -1 loads `upper`; what it writes is overwritten. */
INLINE void copy_window(Stored window[][WINDOW_WIDTH], int height, Picture reference,
                        const int2 corners[LANES], int down) {
    Vector upper[WINDOW_QUADS] = {0};
    for (int y = 1 - LANE_ROWS; y < height; y++) {
        Stored *row = window[max(y, 0)];
#pragma unroll
        for (int x = -MARGIN_RUNS; x <= MARGIN_RUNS; x++) {
            Stored lower[4];
            read_quads(lower, reference, corners, x, down + y + LANE_ROWS - 1);
#pragma unroll
            for (int i = 0; i < 4; i++) {
                int quad = MARGIN_QUADS + 4 * x + i;
                if (quad < 0 || quad >= WINDOW_QUADS)
                    continue;
                row[4 * quad].all = add_row(upper[quad], lower[i].all);
                upper[quad] = lower[i].all;
                if (quad > 0)
                    slide(row + 4 * (quad - 1));
            }
        }
    }
}
