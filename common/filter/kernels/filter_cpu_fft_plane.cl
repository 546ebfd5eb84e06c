/* Fourier transforms of a patch: SIDE rows of SIDE pixels. Its columns are transformed first, and
 * go into the plane transposed, so that its rows too are transformed a vector at a time.
 *
 *     patch[y][x] --columns--> plane[ky / DOUBLES][channel][pixel], with ky % DOUBLES in the lanes
 *
 * The two patches of a pair are YIELD_VALUES apart. */
#include "filter_cpu_fft_line.cl"

#define SIDE_VALUES (SIDE * CHANNELS)
#define PLANE_ROWS (SIDE / DOUBLES)

/* A work-item's memory. Rows have room to spare, so that they do not compete for the cache's sets.
 */
typedef struct {
    Complex plane[PLANE_ROWS][CHANNELS][SIDE + 1];
    Complex spectrum[PLANE_ROWS][SIDE]; /* The mask's, over SIDE squared. */
    Complex line[SIDE];
    float patches[SIDE][FLOATS_PITCH], results[YIELD_ROWS][FLOATS_PITCH];
} Work;

NEEDS_SCRATCH(sizeof(Work) / sizeof(float));

typedef VECTOR(float, DOUBLES) Narrow;
#define NARROW(floats) (*(global Narrow *)(floats))
#define TO_DOUBLES VECTOR(convert_double, DOUBLES)
#define TO_NARROW VECTOR(convert_float, DOUBLES)

INLINE global Complex *point_at(global Work *work, uint y, uint x) {
    return &work->plane[y / DOUBLES][x % CHANNELS][x / CHANNELS];
}

/* Takes the columns from `x` on into the plane, and adds up the squares of their values. */
INLINE void transform_columns(global Work *work, const double2 *roots, int x, Doubles *squares) {
#pragma unroll 1
    for (int first = 0; first < SIDE / 4; first++) {
        Complex points[4];
        Doubles sum = 0;
#pragma unroll
        for (int k = 0; k < 4; k++) {
            global const float *floats = work->patches[first + k * SIDE / 4] + x;
            points[k].re = TO_DOUBLES(NARROW(floats));
            points[k].im = TO_DOUBLES(NARROW(floats + YIELD_VALUES));
            sum += points[k].re * points[k].re;
            sum += points[k].im * points[k].im;
        }
        *squares += sum;
        butterfly(points, roots, first, SIDE, false);
#pragma unroll
        for (int k = 0; k < 4; k++)
            work->line[first + k * SIDE / 4] = points[k];
    }
    take_step(work->line, roots, SIDE / 4, false);
#pragma unroll 1
    for (int y = 0; y < SIDE; y += 8) {
        Complex points[8];
#pragma unroll
        for (int k = 0; k < 8; k++)
            points[k] = work->line[y + k];
        transform8(points);
#pragma unroll
        for (int k = 0; k < 8; k += DOUBLES)
            transpose(points + k);
#pragma unroll
        for (int k = 0; k < 8; k++)
            *point_at(work, y + k / DOUBLES * DOUBLES, x + k % DOUBLES) = points[k];
    }
}

/* The way back, from the plane to the results. */
INLINE void restore_columns(global Work *work, const double2 *roots, int x) {
#pragma unroll 1
    for (int y = 0; y < SIDE; y += 8) {
        Complex points[8];
#pragma unroll
        for (int k = 0; k < 8; k++)
            points[k] = *point_at(work, y + k / DOUBLES * DOUBLES, x + k % DOUBLES);
#pragma unroll
        for (int k = 0; k < 8; k += DOUBLES)
            transpose(points + k);
        transform8(points);
#pragma unroll
        for (int k = 0; k < 8; k++)
            work->line[y + k] = points[k];
    }
    take_step(work->line, roots, SIDE / 4, true);
#pragma unroll 1
    for (int first = 0; first < SIDE / 4; first++) {
        Complex points[4];
#pragma unroll
        for (int k = 0; k < 4; k++)
            points[k] = work->line[first + k * SIDE / 4];
        butterfly(points, roots, first, SIDE, true);
#pragma unroll
        for (int k = 0; k < 4; k++) {
            int y = first + k * SIDE / 4;
            if (y < YIELD_ROWS) {
                NARROW(work->results[y] + x) = TO_NARROW(swapped(points[k]).re);
                NARROW(work->results[y] + x + YIELD_VALUES) = TO_NARROW(swapped(points[k]).im);
            }
        }
    }
}

/* Transforms one channel in a row of the plane. The mask's becomes the spectrum. An image's is
 * multiplied by that, and transformed back. */
INLINE void transform_row(global Work *work, const double2 *roots, int row, int channel,
                          bool is_mask) {
    global Complex *line = work->plane[row][channel], *spectrum = work->spectrum[row];
    take_wide_steps(line, roots, false);
#pragma unroll 1
    for (int x = 0; x < SIDE; x += 8) {
        Complex points[8];
#pragma unroll
        for (int k = 0; k < 8; k++)
            points[k] = line[x + k];
        transform8(points);
        if (is_mask) {
#pragma unroll
            for (int k = 0; k < 8; k++)
                spectrum[x + k] =
                    (Complex){points[k].re / (SIDE * SIDE), points[k].im / (SIDE * SIDE)};
            continue;
        }
#pragma unroll
        for (int k = 0; k < 8; k++)
            points[k] = times(swapped(points[k]), spectrum[x + k]);
        transform8(points);
#pragma unroll
        for (int k = 0; k < 8; k++)
            line[x + k] = points[k];
    }
    if (!is_mask)
        take_wide_steps(line, roots, true);
}

/* Takes the patches into the plane, and returns the root of the sum of their squares. */
INLINE double fill_plane(global Work *work, const double2 *roots) {
    DoubleLanes squares = {(Doubles)0};
    for (int x = 0; x < SIDE_VALUES; x += DOUBLES)
        transform_columns(work, roots, x, &squares.all);
    double sum = 0;
    for (int lane = 0; lane < DOUBLES; lane++)
        sum += squares.lanes[lane];
    return sqrt(sum);
}
