/* Options and input files become a pb_Filter here, or are refused. */
#include "filter.h"

#include "random.h"
#include "support/text.h"
#include <math.h>

#define BORDERS "constant nearest reflect mirror wrap valid"
#define IMAGE_TYPES "u8 f16 f32"
#define OUTPUT_TYPES IMAGE_TYPES " i32"
#define ROUNDINGS "nearest amd"
#define WEIGHTS "arbitrary symmetric"

#define BORDER_HELP "constant, nearest (default), reflect, mirror, wrap or valid"
#define TYPE_HELP "u8, f16 or f32: convert the image, unscaled (default: its own; random: f32)"
#define SUMS_HELP "f32 (default), or f16 for up to 121 taps: the least precision of sums"
#define WEIGHTS_HELP "arbitrary (default), or symmetric like a blur's: those of a random: dataset"

/* clang-format off */
#define OPTIONS(mask_trials)                                                                \
    {"border", BORDER_HELP, BORDERS},                                                       \
    {"type", TYPE_HELP, IMAGE_TYPES},                                                       \
    {"out-type", "u8, f16, f32 or i32 (default: the image's type)", OUTPUT_TYPES},          \
    {"rounding", "nearest (default; ties to even) or amd (add 0.5, truncate)", ROUNDINGS},  \
    {"accumulate", SUMS_HELP, "f32 f32 f32 f32 f32 f32 f32 f16"},                           \
    {"mask-size", "N or WxH (default 9): the mask of a random: dataset", mask_trials},      \
    {"channels", "1 (default) to 4: the channels of a random: dataset", "1 1 2 3 4"}
/* clang-format on */

const pb_Option pb_mask_options[] = {OPTIONS("1 2 3 3 5 7 9 1x7 8x1 4x6 9x5 3x12 17 31 63x2 2x63")};
const pb_Option pb_separable_options[] = {
    OPTIONS("1 2 3 5 9 1x7 8x1 4x6 17 25x3 31 64 127 511x3 2x511"),
    {"weights", WEIGHTS_HELP, WEIGHTS},
};

static bool find_image_type(const pb_Npy *array, pb_Type *type) {
    for (*type = PB_U8; *type <= PB_F32; (*type)++)
        if (array->kind == pb_types[*type].kind && array->item_size == pb_types[*type].size)
            return true;
    return false;
}

static bool read_image(const pb_File *file, pb_Filter *filter, pb_Error *error) {
    const pb_Npy *array = &filter->file;
    if (!pb_ParseNpy(file, &filter->file, error))
        return false;
    pb_NpyText text = pb_DescribeNpy(array);
    if (!find_image_type(array, &filter->file_type))
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s holds %s, but an image must be uint8, float16 or float32; convert it "
                       "with .astype('float32') or `parboil dataset add`",
                       file->path, text.type);
    size_t channels = array->axes == 3 ? array->shape[2] : 1;
    if (array->axes < 2 || array->axes > 3 || channels > PB_MAX_CHANNELS || array->count == 0)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has shape %s; save an image as (height, width) or (height, width, "
                       "channels), with at least one pixel and 1 to %d channels",
                       file->path, text.shape, PB_MAX_CHANNELS);
    if (PB_MAX(array->shape[0], array->shape[1]) > PB_MAX_IMAGE_SIDE)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has shape %s, but the limit is %d pixels on a side; crop or split it",
                       file->path, text.shape, PB_MAX_IMAGE_SIDE);
    filter->height = (int)array->shape[0];
    filter->width = (int)array->shape[1];
    filter->channels = (int)channels;
    filter->type = filter->file_type;
    return true;
}

static bool read_weights(const pb_File *file, const pb_Npy *array, float *weights,
                         pb_Error *error) {
    for (size_t i = 0; i < array->count; i++) {
        weights[i] = pb_NpyItemAsFloat(array, i);
        if (!isfinite(weights[i]))
            return pb_Fail(error, PB_BAD_INPUT,
                           "%s holds %s as weight %zu of %zu; replace it with a finite number",
                           file->path,
                           isnan(weights[i]) ? "NaN" : "infinity, or a number too large for f32,",
                           i + 1, array->count);
    }
    return true;
}

static bool read_mask(const pb_File *file, pb_Filter *filter, pb_Error *error) {
    pb_Npy array;
    if (!pb_ParseNpy(file, &array, error))
        return false;
    if (array.axes != 2 || array.count == 0)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has shape %s; save a mask as (height, width), with at least one weight",
                       file->path, pb_DescribeNpy(&array).shape);
    if (PB_MAX(array.shape[0], array.shape[1]) > PB_MAX_MASK_SIDE)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has shape %s, but the limit for a mask is %d on a side; use a smaller "
                       "one, or a separable filter, which may have %d taps",
                       file->path, pb_DescribeNpy(&array).shape, PB_MAX_MASK_SIDE,
                       PB_MAX_SEPARABLE_TAPS);
    filter->mask_height = (int)array.shape[0];
    filter->mask_width = (int)array.shape[1];
    return read_weights(file, &array, filter->weights, error);
}

/* Takes shape (N,), and also (N, 1) and (1, N), as OpenCV and MATLAB make their filters. */
static bool read_taps(const pb_File *file, int *taps, float *weights, pb_Error *error) {
    pb_Npy array;
    if (!pb_ParseNpy(file, &array, error))
        return false;
    if (array.count == 0 || array.axes > 2 || PB_MAX(array.shape[0], array.shape[1]) != array.count)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has shape %s; save a row or a column as one line of weights, or let "
                       "`parboil dataset add` factor a mask",
                       file->path, pb_DescribeNpy(&array).shape);
    if (array.count > PB_MAX_SEPARABLE_TAPS)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has %zu taps, but the limit is %d; use a shorter filter", file->path,
                       array.count, PB_MAX_SEPARABLE_TAPS);
    *taps = (int)array.count;
    return read_weights(file, &array, weights, error);
}

static bool read_files(const pb_File *inputs, pb_Filter *filter, pb_Error *error) {
    if (!read_image(&inputs[0], filter, error))
        return false;
    if (!filter->separable)
        return read_mask(&inputs[1], filter, error);
    return read_taps(&inputs[1], &filter->mask_width, filter->weights, error) &&
           read_taps(&inputs[2], &filter->mask_height, filter->weights + filter->mask_width, error);
}

static bool read_recipe(pb_Problem *problem, pb_Filter *filter, pb_Error *error) {
    filter->width = problem->random.width;
    filter->height = problem->random.height;
    if (PB_MAX(filter->width, filter->height) > PB_MAX_IMAGE_SIDE)
        return pb_Fail(error, PB_BAD_INPUT,
                       "random:%dx%d is past the limit of %d pixels on a side; ask for less",
                       filter->width, filter->height, PB_MAX_IMAGE_SIDE);
    filter->type = PB_F32;
    filter->channels = 1;
    filter->mask_width = filter->mask_height = 9;
    int longest = filter->separable ? PB_MAX_SEPARABLE_TAPS : PB_MAX_MASK_SIDE;
    if (!pb_IntegerOption(problem, "channels", 1, PB_MAX_CHANNELS, &filter->channels, error) ||
        !pb_SizeOption(problem, "mask-size", longest, &filter->mask_width, &filter->mask_height,
                       error))
        return false;
    int symmetric = false;
    if (pb_HasOption(problem, "weights") &&
        !pb_NamedOption(problem, "weights", WEIGHTS, &symmetric, error))
        return false;
    pb_MakeRandomWeights(problem, filter, symmetric);
    return true;
}

static bool read_options(pb_Problem *problem, pb_Filter *filter, pb_Error *error) {
    int border = PB_NEAREST, type = filter->type, rounding = PB_ROUND_NEAREST, half_sums = false;
    if (!pb_NamedOption(problem, "border", BORDERS, &border, error) ||
        !pb_NamedOption(problem, "type", IMAGE_TYPES, &type, error))
        return false;
    int out_type = type;
    if (!pb_NamedOption(problem, "out-type", OUTPUT_TYPES, &out_type, error) ||
        !pb_NamedOption(problem, "rounding", ROUNDINGS, &rounding, error) ||
        !pb_NamedOption(problem, "accumulate", "f32 f16", &half_sums, error))
        return false;
    filter->border = border;
    filter->type = type;
    filter->out_type = out_type;
    filter->rounding = rounding;
    filter->half_sums = half_sums;
    return true;
}

static int find_symmetry(const float *weights, int count) {
    bool equal = count > 1, opposite = count > 1;
    for (int i = 0; i < count; i++) {
        equal &= weights[i] == weights[count - 1 - i];
        opposite &= weights[i] == -weights[count - 1 - i];
    }
    return equal ? 1 : -opposite;
}

static bool place_mask(pb_Filter *filter, pb_Error *error) {
    int width = filter->mask_width, height = filter->mask_height;
    bool valid = filter->border == PB_VALID;
    filter->taps = filter->separable ? width + height : width * height;
    filter->row_symmetry = filter->separable ? find_symmetry(filter->weights, width) : 0;
    filter->column_symmetry =
        filter->separable ? find_symmetry(filter->weights + width, height) : 0;
    filter->left = valid ? 0 : width / 2;
    filter->top = valid ? 0 : height / 2;
    filter->out_width = filter->width - (valid ? width - 1 : 0);
    filter->out_height = filter->height - (valid ? height - 1 : 0);
    if (filter->out_width < 1 || filter->out_height < 1)
        return pb_Fail(
            error, PB_BAD_INPUT,
            "--border valid leaves no output, as the %dx%d mask is larger than the %dx%d "
            "image; choose another border",
            width, height, filter->width, filter->height);
    if (filter->half_sums && filter->taps > PB_MAX_HALF_TAPS)
        return pb_Fail(error, PB_BAD_USAGE,
                       "--accumulate f16 is for up to %d taps, and this filter has %d; use f32",
                       PB_MAX_HALF_TAPS, filter->taps);
    return true;
}

static void describe(pb_Problem *problem, const pb_Filter *filter) {
    uint64_t values = (uint64_t)filter->width * filter->height * filter->channels;
    uint64_t out_values = (uint64_t)filter->out_width * filter->out_height * filter->channels;
    const char *type = pb_types[filter->type].name, *out_type = pb_types[filter->out_type].name;
    problem->rows = filter->out_height;
    problem->output_size = out_values * pb_types[filter->out_type].size;
    problem->work = (pb_Work){
        .pixels = (double)filter->out_width * filter->out_height,
        .bytes_read = (double)(values * pb_types[filter->type].size),
        .bytes_written = (double)problem->output_size,
        .multiply_adds = (double)out_values * filter->taps,
    };
    pb_Print(problem->summary, "%dx%d, %d channel%s, %s to %s, mask %dx%d, border %s",
             filter->width, filter->height, filter->channels, filter->channels > 1 ? "s" : "", type,
             out_type, filter->mask_width, filter->mask_height,
             pb_WordAt(BORDERS, filter->border).text);
    /* Sizes within a factor of 16 share their tuned settings. */
    pb_Print(problem->family, "%s to %s, channels %d, mask %dx%d, sums %s, size class %d", type,
             out_type, filter->channels, filter->mask_width, filter->mask_height,
             filter->half_sums ? "f16" : "f32", ilogb((double)values) / 4);
    if (filter->row_symmetry || filter->column_symmetry)
        pb_Append(problem->family, ", symmetric");
}

/* Plans point at the pixels before pb_FillFilter has made them. */
static bool reserve_pixels(pb_Problem *problem, pb_Filter *filter, pb_Error *error) {
    if (filter->file.data && filter->type == filter->file_type && pb_NpyIsPlain(&filter->file)) {
        filter->pixels = filter->file.data;
    } else {
        filter->pixels_to_fill = pb_Allocate(problem, (uint64_t)problem->work.bytes_read, error);
        filter->pixels = filter->pixels_to_fill;
    }
    return filter->pixels != nullptr;
}

bool pb_LoadFilter(pb_Problem *problem, bool separable, pb_Error *error) {
    pb_Filter *filter = pb_Allocate(problem, sizeof *filter, error);
    if (!filter)
        return false;
    problem->data = filter;
    filter->separable = separable;
    bool has_input = problem->random.width ? read_recipe(problem, filter, error)
                                           : read_files(problem->inputs, filter, error);
    if (!has_input || !read_options(problem, filter, error) || !place_mask(filter, error))
        return false;
    describe(problem, filter);
    return reserve_pixels(problem, filter, error);
}
