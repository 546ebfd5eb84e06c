/* Recomputes a result in double precision, one small tile at a time, and judges every value. */
#include "bound.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TILE_VALUES = 8 * PB_BLOCK,
    WINDOW_VALUES = TILE_VALUES + (PB_MAX_SEPARABLE_TAPS - 1) * PB_MAX_CHANNELS,
};

/* The bound needs a second filter: the weights' magnitudes on the pixels' magnitudes. */
enum { SIGNED, MAGNITUDES, PLANES };

typedef struct {
    const pb_Filter *filter;
    const pb_Result *result;
    const char *golden_path; /* Null where there is no golden output. */
    pb_Npy golden;
    pb_Bound bound;
    double weights[PLANES][PB_MAX_MASK_SIDE * PB_MAX_MASK_SIDE];
    int tile_rows, pitch;
} Verifier;

/* Each plane holds the input under a tile; for a separable filter, after the row pass. */
typedef struct {
    int y, rows, first, count;
    double *planes[PLANES];
    double *window; /* Room for a row of each plane before the row pass. */
} Tile;

typedef struct {
    int64_t index; /* Among the output's values; INT64_MAX for none. */
    bool in_golden;
    double found, exact, low, high;
} Fault;

typedef struct {
    const double *weights;
    int width, height;
} Mask;

PB_VECTORISED static void weigh_block(Mask mask, const double *input, int step, int pitch,
                                      double *restrict output) {
    double sums[PB_BLOCK] = {};
    for (int v = 0; v < mask.height; v++, input += pitch)
        for (const double *tap = input; tap < input + (ptrdiff_t)mask.width * step; tap += step) {
            double weight = *mask.weights++;
#pragma omp simd
            for (int i = 0; i < PB_BLOCK; i++)
                sums[i] += weight * tap[i];
        }
    memcpy(output, sums, sizeof sums);
}

PB_VECTORISED static void widen(const float *values, int count, double *restrict with_signs,
                                double *restrict magnitudes) {
    for (int i = 0; i < count; i++) {
        with_signs[i] = values[i];
        magnitudes[i] = fabsf(values[i]);
    }
}

static void load_row(const Verifier *verifier, const Tile *tile, int row) {
    const pb_Filter *filter = verifier->filter;
    int padded = PB_ROUND_UP(tile->count, PB_BLOCK), start = row * verifier->pitch;
    int count = padded + pb_FilterReach(filter);
    float values[WINDOW_VALUES];
    pb_ReadWindowRow(filter, tile->y + row, tile->first, count, values);
    if (!filter->separable) {
        widen(values, count, tile->planes[SIGNED] + start, tile->planes[MAGNITUDES] + start);
        return;
    }
    double *window[PLANES] = {tile->window, tile->window + WINDOW_VALUES};
    widen(values, count, window[SIGNED], window[MAGNITUDES]);
    for (int plane = 0; plane < PLANES; plane++)
        for (int x = 0; x < padded; x += PB_BLOCK)
            weigh_block((Mask){verifier->weights[plane], filter->mask_width, 1}, window[plane] + x,
                        filter->channels, 0, tile->planes[plane] + start + x);
}

static void sum_block(const Verifier *verifier, const Tile *tile, int plane, int row, int x,
                      double *sums) {
    const pb_Filter *filter = verifier->filter;
    Mask mask = {verifier->weights[plane], filter->mask_width, filter->mask_height};
    if (filter->separable)
        mask = (Mask){mask.weights + mask.width, 1, mask.height};
    int start = row * verifier->pitch + x;
    weigh_block(mask, tile->planes[plane] + start, filter->channels, verifier->pitch, sums);
}

/* Judges `count` values of the result and of the golden output, from value `first` of row `y`. */
static bool judge(const Verifier *verifier, int y, int first, int count, const double *sums,
                  const double *magnitudes, Fault *fault) {
    const pb_Filter *filter = verifier->filter;
    int64_t index = (int64_t)y * filter->out_width * filter->channels + first;
    pb_Ranges ranges;
    double found;
    pb_AllowedRanges(&verifier->bound, sums, magnitudes, &ranges);
    int at = pb_FindOutlier(&ranges, filter->out_type,
                            pb_FindResult(filter, verifier->result, y, first), count, &found);
    bool in_golden = at < 0 && verifier->golden_path;
    if (in_golden) {
        alignas(float) unsigned char golden[PB_BLOCK * sizeof(float)];
        pb_CopyNpyItems(&verifier->golden, index, count, golden);
        pb_WidenRanges(filter->out_type, &ranges);
        at = pb_FindOutlier(&ranges, filter->out_type, golden, count, &found);
    }
    if (at >= 0)
        *fault = (Fault){index + at, in_golden, found, sums[at], ranges.low[at], ranges.high[at]};
    return at < 0;
}

static Fault verify_tile(const Verifier *verifier, const Tile *tile) {
    for (int row = 0; row < tile->rows + verifier->filter->mask_height - 1; row++)
        load_row(verifier, tile, row);
    for (int row = 0; row < tile->rows; row++)
        for (int x = 0; x < tile->count; x += PB_BLOCK) {
            int y = tile->y + row, count = PB_MIN(PB_BLOCK, tile->count - x);
            double sums[PB_BLOCK], magnitudes[PB_BLOCK];
            Fault fault;
            /* A sum's own magnitude gives a tighter bound for free, and most blocks meet it. */
            sum_block(verifier, tile, SIGNED, row, x, sums);
            if (judge(verifier, y, tile->first + x, count, sums, sums, &fault))
                continue;
            sum_block(verifier, tile, MAGNITUDES, row, x, magnitudes);
            if (!judge(verifier, y, tile->first + x, count, sums, magnitudes, &fault))
                return fault;
        }
    return (Fault){.index = INT64_MAX};
}

/* One thread's share of the tiles. False if it had no memory for them. */
static bool verify_share(const Verifier *verifier, Fault *first_fault) {
    pb_Band band = verifier->result->band;
    int values = verifier->filter->out_width * verifier->filter->channels;
    size_t size = (size_t)(verifier->tile_rows + verifier->filter->mask_height) * verifier->pitch;
    double *memory = calloc(PLANES * (size + WINDOW_VALUES), sizeof *memory);
#pragma omp for collapse(2) schedule(dynamic)
    for (int row = 0; row < band.rows; row += verifier->tile_rows)
        for (int first = 0; first < values; first += TILE_VALUES) {
            if (!memory)
                continue;
            Tile tile = {band.first + row,
                         PB_MIN(verifier->tile_rows, band.rows - row),
                         first,
                         PB_MIN(TILE_VALUES, values - first),
                         {memory, memory + size},
                         memory + PLANES * size};
            Fault fault = verify_tile(verifier, &tile);
#pragma omp critical
            if (fault.index < first_fault->index)
                *first_fault = fault;
        }
    bool had_memory = memory != nullptr;
    free(memory);
    return had_memory;
}

static bool open_golden(const pb_File *file, Verifier *verifier, pb_Error *error) {
    if (!pb_ParseNpy(file, &verifier->golden, error))
        return pb_Fail(error, PB_MISMATCH, "the golden output is damaged: %s", error->message);
    pb_Npy output = pb_OutputArray(verifier->filter);
    pb_NpyText found = pb_DescribeNpy(&verifier->golden), wanted = pb_DescribeNpy(&output);
    if (strcmp(found.type, wanted.type) != 0 || strcmp(found.shape, wanted.shape) != 0)
        return pb_Fail(error, PB_MISMATCH,
                       "the golden output %s is %s with shape %s, but the result is %s with shape "
                       "%s; make the golden output again",
                       file->path, found.type, found.shape, wanted.type, wanted.shape);
    verifier->golden_path = file->path;
    return true;
}

static bool report(const Verifier *verifier, const Fault *fault, pb_Error *error) {
    const pb_Filter *filter = verifier->filter;
    int64_t pixel = fault->index / filter->channels;
    return pb_Fail(error, PB_MISMATCH,
                   "%s%s has %.9g at x %d, y %d, channel %d, where the exact sum is %.9g and the "
                   "bound allows %.9g to %.9g",
                   fault->in_golden ? "the golden output " : "the result",
                   fault->in_golden ? verifier->golden_path : "", fault->found,
                   (int)(pixel % filter->out_width), (int)(pixel / filter->out_width),
                   (int)(fault->index % filter->channels), fault->exact, fault->low, fault->high);
}

bool pb_VerifyFilter(const pb_Problem *problem, const pb_Result *result, pb_Error *error) {
    const pb_Filter *filter = problem->data;
    int halo = filter->separable ? 0 : pb_FilterReach(filter);
    Verifier verifier = {
        .filter = filter,
        .result = result,
        .bound = pb_FilterBound(filter),
        .tile_rows = PB_MIN(32 + 4 * filter->mask_height, result->band.rows),
        .pitch = TILE_VALUES + halo + 8, /* Rows a power of two apart would share cache sets. */
    };
    widen(filter->weights, filter->taps, verifier.weights[SIGNED], verifier.weights[MAGNITUDES]);
    if (problem->golden.path && !open_golden(&problem->golden, &verifier, error))
        return false;

    Fault fault = {.index = INT64_MAX};
    bool complete = true;
#pragma omp parallel reduction(&& : complete) if (problem->work.multiply_adds > 1e6)
    complete = verify_share(&verifier, &fault);
    if (!complete)
        return pb_Fail(error, PB_RUN_FAILED, "there is not enough memory to verify the result");
    return fault.index == INT64_MAX || report(&verifier, &fault, error);
}
