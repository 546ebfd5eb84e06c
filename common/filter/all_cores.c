/* The `cpu` version. Each thread walks down strips of the image, and keeps the rows under the mask
 * in a ring, as floats with their border. A separable filter's rows enter it after the row pass. */
#include "filter.h"

#include <stdlib.h>
#include <string.h>

/* A block's sums stay in vector registers. */
enum { BLOCK = 64, STRIP_VALUES = 16 * BLOCK };

typedef struct {
    const float *weights;
    int width, height;
    int step; /* Between taps along a row. */
} Mask;

PB_VECTORISED static void filter_row(Mask mask, float *const *rows, int count,
                                     float *restrict output) {
    for (int x = 0; x < count; x += BLOCK) {
        const float *weight = mask.weights;
        float sums[BLOCK] = {};
        for (int v = 0; v < mask.height; v++)
            for (int offset = 0; offset < mask.width * mask.step; offset += mask.step, weight++) {
                const float *tap = rows[v] + x + offset;
#pragma omp simd
                for (int i = 0; i < BLOCK; i++)
                    sums[i] += *weight * tap[i];
            }
        memcpy(output + x, sums, sizeof sums);
    }
}

static int ring_pitch(const pb_Filter *filter) {
    int halo = pb_FilterReach(filter);
    return (PB_DIVIDE_UP(STRIP_VALUES + halo, 16) | 1) * 16; /* An odd number of cache lines. */
}

/* `memory` holds one spare line, and then the ring. */
static float *ring_row(const pb_Filter *filter, float *memory, int row) {
    return memory + (size_t)(1 + row % filter->mask_height) * ring_pitch(filter);
}

static void filter_strip(const pb_Filter *filter, pb_Band band, int first, float *memory,
                         void *output) {
    int width = filter->mask_width, height = filter->mask_height, step = filter->channels;
    int count = PB_MIN(STRIP_VALUES, filter->out_width * step - first);
    int window = PB_ROUND_UP(count, BLOCK) + pb_FilterReach(filter);
    Mask across = {filter->weights, width, 1, step};
    Mask down = filter->separable ? (Mask){filter->weights + width, 1, height, step}
                                  : (Mask){filter->weights, width, height, step};
    float *line = memory, *rows[PB_MAX_SEPARABLE_TAPS];

    for (int row = 0; row < band.rows + height - 1; row++) {
        float *newest = ring_row(filter, memory, row);
        pb_ReadWindowRow(filter, band.first + row, first, window,
                         filter->separable ? line : newest);
        if (filter->separable)
            filter_row(across, &line, count, newest);
        if (row >= height - 1) {
            for (int v = 0; v < height; v++)
                rows[v] = ring_row(filter, memory, row + 1 + v);
            filter_row(down, rows, count, line);
            pb_StoreSums(filter, line, band.first + row - (height - 1), first, count, output);
        }
    }
}

/* One thread's share of the strips. False if it had no memory for them. */
static bool filter_share(const pb_Filter *filter, void *output) {
    int strip_rows = 32 + (filter->separable ? 8 : 1) * filter->mask_height;
    float *memory =
        aligned_alloc(64, sizeof *memory * (filter->mask_height + 1) * ring_pitch(filter));
    bool has_memory = memory != nullptr;
#pragma omp for collapse(2) schedule(dynamic)
    for (int y = 0; y < filter->out_height; y += strip_rows)
        for (int first = 0; first < filter->out_width * filter->channels; first += STRIP_VALUES)
            if (has_memory)
                filter_strip(filter, (pb_Band){y, PB_MIN(strip_rows, filter->out_height - y)},
                             first, memory, output);
    free(memory);
    return has_memory;
}

bool pb_FilterOnAllCores(const pb_Problem *problem, void *output, pb_Error *error) {
    bool complete = true;
#pragma omp parallel reduction(&& : complete)
    complete = filter_share(problem->data, output);
    return complete || pb_Fail(error, PB_RUN_FAILED, "there is not enough memory for the filter");
}
