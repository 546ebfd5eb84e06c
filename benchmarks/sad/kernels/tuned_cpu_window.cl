/* Copies pixels from the pictures into lanes.
 *
 * Pictures are read in runs of eight pixels that line up with the macroblocks, so each run is
 * wholly inside the picture or wholly outside. A lane holds a quad: four of those columns. */

#define MARGIN_QUADS ((RANGE + 3) / 4)
#define MARGIN_RUNS ((RANGE + 7) / 8)
#define WINDOW_QUADS (2 * MARGIN_QUADS + 4)
#define WINDOW_WIDTH (4 * WINDOW_QUADS - 3)
#define WINDOW_HEIGHT(rows) ((rows) + 16 - LANE_ROWS)

typedef struct {
    __global const uint4 *runs;
    int width, height; /* In runs, and in rows. */
} Picture;

/* The first run and the first row of each lane's macroblock, in both of its words. */
typedef struct {
    Stored x, y;
} Corners;

/* Transposes: takes the run that is x runs right of each corner and y rows below it, and gives its
 * two quads in lanes. Runs 0 and 1 are the macroblock's own, so they are never outside. */
INLINE void read_quads(Stored quads[2], Picture picture, const Corners *corners, int x, int y) {
    Signed zero = 0, right = picture.width - 1, bottom = picture.height - 1;
    Signed wanted = corners->x.numbers + x;
    Signed nearest = x < 0 ? max(wanted, zero) : x > 1 ? min(wanted, right) : wanted;
    volatile Stored places; /* Words are quicker to load than to extract. */
    places.numbers = clamp(corners->y.numbers + y, zero, bottom) * picture.width + nearest;
    Stored runs[2];
#pragma unroll
    for (int lane = 0; lane < LANES; lane++) {
        __global const uint4 *run = picture.runs + places.words[2 * lane];
        runs[lane % 2].parts[lane / 2] = *run;
        /* For the next batch, as the hardware tracks too few rows. */
        if (x == 1 && lane % 2)
            fetch_early(run + 2 * LANES + MARGIN_RUNS);
    }
    quads[0].all = zip(runs[0].all, runs[1].all, 0);
    quads[1].all = zip(runs[0].all, runs[1].all, 1);
    if (x == 0 || x == 1)
        return;
    /* A run outside the picture repeats the first or the last pixel of the nearest. */
    Vector edge = x < 0 ? weave(quads[0].all, 0, quads[0].all, 0) & 0xffff
                        : weave(quads[1].all, 1, quads[1].all, 1) >> 16;
#pragma unroll
    for (int i = 0; i < 2; i++)
        quads[i].all = select(edge | edge << 16, quads[i].all, nearest == wanted);
}

/* Bytes come as u16, so a lane has room for two rows. This drops the upper and adds a lower. */
INLINE Vector add_row(Vector rows, Vector lower) {
    return DEEP ? lower : (rows >> 8 & 0x00ff00ff) | lower << 8;
}

INLINE void copy_macroblocks(Stored pixels[][4], Picture frame, const Corners *corners) {
    for (int y = 0; y < 16; y += LANE_ROWS)
#pragma unroll
        for (int x = 0; x < 2; x++) {
            Stored upper[2], lower[2];
            read_quads(upper, frame, corners, x, y);
            if (!DEEP)
                read_quads(lower, frame, corners, x, y + 1);
#pragma unroll
            for (int i = 0; i < 2; i++)
                pixels[y / LANE_ROWS][2 * x + i].all =
                    DEEP ? upper[i].all : upper[i].all | lower[i].all << 8;
        }
}

/* Makes the three vectors between two that lie a quad apart. */
INLINE void slide(Stored *vectors) {
    Vector left = vectors[0].all, right = vectors[4].all, middle = weave(left, 1, right, 0);
    vectors[1].all = left >> 16 | middle << 16;
    vectors[2].all = middle;
    vectors[3].all = middle >> 16 | right << 16;
}

/* Makes row y of a window that begins `down` rows below each corner. Where a lane has two rows, it
 * needs the row above. So there a first turn at y = -1 stands in for that, in row 0. */
INLINE void copy_window_row(Stored window[][WINDOW_WIDTH], int y, Picture reference,
                            const Corners *corners, int down) {
    Stored *row = window[max(y, 0)], *before = window[max(y - 1, 0)];
    if (y < 0)
        for (int quad = 0; quad < WINDOW_QUADS; quad++)
            before[4 * quad].all = 0;
#pragma unroll
    for (int x = -MARGIN_RUNS; x < 2 + MARGIN_RUNS; x++) {
        Stored lower[2];
        read_quads(lower, reference, corners, x, down + y + LANE_ROWS - 1);
#pragma unroll
        for (int i = 0; i < 2; i++) {
            int quad = MARGIN_QUADS + 2 * x + i;
            if (quad < 0 || quad >= WINDOW_QUADS)
                continue;
            row[4 * quad].all = add_row(before[4 * quad].all, lower[i].all);
            if (quad > 0)
                slide(row + 4 * (quad - 1));
        }
    }
}
