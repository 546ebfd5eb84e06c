/* What all filter kernels share: types, borders, loads, rounding and stores, in OpenCL C 1.1.
 * common/filter/plan.c gives the defines and arguments, and docs/filters.md lists them. */

/* TYPE and OUT_TYPE */
#define U8 0
#define F16 1
#define F32 2
#define I32 3

/* BORDER */
#define CONSTANT 0
#define NEAREST 1
#define REFLECT 2
#define MIRROR 3
#define WRAP 4
#define VALID 5

/* ROUNDING */
#define ROUND_NEAREST 0
#define ROUND_AMD 1

/* The tap that lies on the output pixel. */
#define LEFT (BORDER == VALID ? 0 : MASK_WIDTH / 2)
#define TOP (BORDER == VALID ? 0 : MASK_HEIGHT / 2)

/* Halves are stored as ushort, since not every compiler can point into an array of half. */
#if TYPE == U8
typedef uchar Value;
#elif TYPE == F16
typedef ushort Value;
#else
typedef float Value;
#endif

#if OUT_TYPE == U8
typedef uchar Result;
#elif OUT_TYPE == F16
typedef ushort Result;
#elif OUT_TYPE == F32
typedef float Result;
#else
typedef int Result;
#endif

#if HALF_SUMS
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half Sum;
#else
typedef float Sum;
#endif

#if CONSTANT_WEIGHTS
typedef constant float *Weights;
#else
typedef global const float *Weights;
#endif

/* The part of the problem that one launch computes. A kernel lists BAND_PARAMETERS after its
 * buffers, and begins with `const Band band = BAND;`. */
typedef struct {
    int width, height;           /* Of the whole image, in pixels. */
    int first, rows;             /* The rows of output that the output buffer holds. */
    int slice_first, slice_rows; /* The rows of the image that the input holds. */
    int pitch;                   /* Values from one row of the output buffer to the next. */
} Band;

#define BAND_PARAMETERS                                                                            \
    int width, int height, int first, int rows, int slice_first, int slice_rows, int pitch
#define BAND {width, height, first, rows, slice_first, slice_rows, pitch}

int input_values(Band band) {
    return band.width * CHANNELS;
}

int output_values(Band band) {
    return (band.width - (BORDER == VALID ? MASK_WIDTH - 1 : 0)) * CHANNELS;
}

int modulo(int value, int period) {
    int rest = value % period;
    return rest < 0 ? rest + period : rest;
}

/* The row or column that stands for any `index`, in the image or not; or -1 for zeros. */
int border_index(int index, int size) {
    if (BORDER == CONSTANT)
        return (uint)index < (uint)size ? index : -1;
    /* A mask that fits in the image reaches less than one image past its edges. */
#if !MASK_FITS && BORDER != NEAREST && BORDER != VALID
    int period = BORDER == WRAP ? size : BORDER == REFLECT ? 2 * size : max(2 * size - 2, 1);
    index = modulo(index, period);
    return BORDER == WRAP ? index : min(index, period - index - (BORDER == REFLECT));
#else
    if (BORDER == WRAP)
        index += index < 0 ? size : index >= size ? -size : 0;
    if (BORDER == REFLECT)
        index = min(max(index, -1 - index), 2 * size - 1 - index);
    if (BORDER == MIRROR)
        index = min(max(index, -index), 2 * size - 2 - index);
    return min(max(index, 0), size - 1);
#endif
}

/* The input's row for a tap, or -1 for zeros. `y` is the output's row, within the band, plus the
 * mask's row. It is safe for any `y`, so a tile may overhang the band. */
int window_row(Band band, int y) {
    int row = border_index(band.first + y - TOP, band.height);
    if (BORDER == CONSTANT && row < 0)
        return -1;
    row -= band.slice_first;
    if (BORDER == WRAP && row < 0)
        row += band.height;
    return min(max(row, 0), band.slice_rows - 1);
}

/* The value's place in that row, or -1 for zero. `x` is not negative: it is the output value's
 * place in its row, plus CHANNELS times the mask's column. */
int window_column(Band band, int x) {
    int pixel = border_index(x / CHANNELS - LEFT, band.width);
    return BORDER == CONSTANT && pixel < 0 ? -1 : pixel * CHANNELS + x % CHANNELS;
}

float load_value(global const Value *value) {
#if TYPE == F16
    return vload_half(0, (global const half *)value);
#else
    return *value;
#endif
}

#if IMAGE_INPUT
#define INPUT read_only image2d_t

constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

/* A texel is a pixel where there are four channels, and else one value. */
float4 read_texel(INPUT input, int x, int row) {
#if TYPE == U8
    return convert_float4(read_imageui(input, sampler, (int2)(x, row)));
#elif TYPE == F16 && CHANNELS != 4
    ushort bits = read_imageui(input, sampler, (int2)(x, row)).x;
    return vload_half(0, (const half *)&bits);
#else
    return read_imagef(input, sampler, (int2)(x, row));
#endif
}

float read_value(INPUT input, Band band, int row, int column) {
    if (CHANNELS != 4)
        return read_texel(input, column, row).x;
    float4 texel = read_texel(input, column / 4, row);
    float2 pair = column & 2 ? texel.hi : texel.lo;
    return column & 1 ? pair.y : pair.x;
}
#else
#define INPUT global const Value *restrict

float read_value(INPUT input, Band band, int row, int column) {
    return load_value(input + row * input_values(band) + column);
}
#endif

/* A tap's value, at a row from window_row and an `x` as window_column takes it. */
float read_tap(INPUT input, Band band, int row, int x) {
    int column = window_column(band, x);
    if (BORDER == CONSTANT && (row < 0 || column < 0))
        return 0;
    return read_value(input, band, row, column);
}

/* Rounds to a whole number, in a float or in a vector of them. */
#if ROUNDING == ROUND_AMD
#define ROUND(sum) trunc((sum) + 0.5f)
#else
#define ROUND(sum) rint(sum)
#endif

/* Integers saturate, and NaN gives 0. That is spelt out, as drivers differ in convert_int_sat. */
void store_result(float sum, global Result *result) {
#if OUT_TYPE == U8
    *result = (uchar)fmin(fmax(ROUND(sum), 0.0f), 255.0f);
#elif OUT_TYPE == F16
    vstore_half_rte(sum, 0, (global half *)result);
#elif OUT_TYPE == F32
    *result = sum;
#else
    float whole = isnan(sum) ? 0.0f : ROUND(sum);
    *result = whole >= 0x1p31f ? INT_MAX : (int)fmax(whole, -0x1p31f);
#endif
}
