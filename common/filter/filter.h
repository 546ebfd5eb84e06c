/* What conv2d and separable-conv share: the problem, and the functions that the harness calls.
 *
 *     out(y, x) = sum of mask(v, u) * in(y + v - top, x + u - left)
 *
 * A pixel has one value for each channel. Code that walks along a row counts values, so
 * neighbouring taps are `channels` apart. docs/filters.md has the whole definition. */
#ifndef PB_FILTER_H
#define PB_FILTER_H

#include "npy.h"
#include "values.h"

enum {
    PB_MAX_IMAGE_SIDE = 32768,
    PB_MAX_CHANNELS = 4,
    PB_MAX_MASK_SIDE = 63,
    PB_MAX_SEPARABLE_TAPS = 511,
    PB_MAX_HALF_TAPS = 121,
};

/* kernels/filter.cl has the same numbers. */
typedef enum { PB_CONSTANT, PB_NEAREST, PB_REFLECT, PB_MIRROR, PB_WRAP, PB_VALID } pb_Border;

/* A problem's `data`. */
typedef struct {
    int width, height, channels;
    pb_Type type;
    const void *pixels;  /* By rows, without padding. */
    float largest_pixel; /* In magnitude, among the finite ones. */

    bool separable;
    int mask_width, mask_height;
    int taps;
    float weights[PB_MAX_MASK_SIDE * PB_MAX_MASK_SIDE]; /* By rows; or the row, then the column. */
    int left, top;                                      /* The tap that lies on the output pixel. */
    /* Of a separable filter: 1 where opposite weights are equal, -1 where they cancel, else 0. */
    int row_symmetry, column_symmetry;

    pb_Border border;
    pb_Type out_type;
    pb_Rounding rounding;
    bool half_sums;
    int out_width, out_height;

    pb_Npy file;          /* The image as it is stored. Zero for a random dataset. */
    pb_Type file_type;    /* Before `--type`. */
    void *pixels_to_fill; /* `pixels`, unless those are the file's own. */
} pb_Filter;

/* The values that a mask's row reaches beyond the first. */
static inline int pb_FilterReach(const pb_Filter *filter) {
    return (filter->mask_width - 1) * filter->channels;
}

/* For a benchmark's pb_Benchmark. Results are by rows, and a layout's pitch counts values. */
extern const pb_Option pb_mask_options[7], pb_separable_options[8];
bool pb_LoadFilter(pb_Problem *problem, bool separable, pb_Error *error);
bool pb_FillFilter(pb_Problem *problem, pb_Error *error);
bool pb_VerifyFilter(const pb_Problem *problem, const pb_Result *result, pb_Error *error);
void pb_WriteFilter(const pb_Problem *problem, const pb_Result *result, FILE *file);

/* The `cpu` version of both benchmarks. */
bool pb_FilterOnAllCores(const pb_Problem *problem, void *output, pb_Error *error);

/* The row or column that stands for any `index`, in the image or not; or -1 for zeros. */
int pb_BorderIndex(pb_Border border, int index, int size);

/* One value of the image, extended by its border. */
float pb_InputValue(const pb_Filter *filter, int y, int x, int channel);

/* `count` values of the extended image, from the top left tap of value `first` in row `y`. */
void pb_ReadWindowRow(const pb_Filter *filter, int y, int first, int count, float *values);

/* sum + weight * value, in the precision that `--accumulate` asks for. */
float pb_AddTap(const pb_Filter *filter, float sum, float weight, float value);

/* Rounds and stores `count` sums in a host version's output, from value `first` of row `y`. */
void pb_StoreSums(const pb_Filter *filter, const float *sums, int y, int first, int count,
                  void *output);

/* The output as a .npy array, without data. */
pb_Npy pb_OutputArray(const pb_Filter *filter);

/* Value `first` of row `y`, which is among the result's rows. */
const void *pb_FindResult(const pb_Filter *filter, const pb_Result *result, int y, int first);

#endif
