/* How the GPU kernels read the image: a run of RUN consecutive values at a time, as floats. Runs
 * start at multiples of STRIDE values, counted from a window's left edge.
 *
 * Most runs lie inside the image, and come in whole words of the widest aligned loads. Rows that
 * are no multiple of four bytes long start anywhere in a word, so those words are shifted into
 * place. The rest are gathered value by value, through the border. */
#include "filter.cl"
#include "words.cl"

#define VALUE_SIZE (TYPE == U8 ? 1 : TYPE == F16 ? 2 : 4)
#define WORD_VALUES (4 / VALUE_SIZE)

/* ROW_ALIGNMENT is the largest power of two, up to 16, that divides a row's bytes. */
#define SHIFTED (ROW_ALIGNMENT < 4)
#if ROW_ALIGNMENT >= 16 && STRIDE * VALUE_SIZE >= 16
typedef uint4 Unit;
#elif ROW_ALIGNMENT >= 8 && STRIDE * VALUE_SIZE >= 8
typedef uint2 Unit;
#else
typedef uint Unit;
#endif
#define UNIT_WORDS ((int)sizeof(Unit) / 4)
#define UNIT_VALUES (UNIT_WORDS * WORD_VALUES)

/* The values that come before the run in its first unit, and the units that hold it. */
#define SKIPPED (SHIFTED ? 0 : ROUND_UP(LEFT * CHANNELS, UNIT_VALUES) - LEFT * CHANNELS)
#define UNITS (DIVIDE_UP(SKIPPED + RUN, UNIT_VALUES) + SHIFTED)

/* Whether `across` values from `x` on, in `down` rows from `y` on, can be read without a border.
 * The margin is for what the last unit holds past the run. */
INLINE bool is_inside(Band band, int x, int across, int y, int down) {
    int left = x - LEFT * CHANNELS, top = band.first + y - TOP;
    return left >= 0 && left + across + 2 * UNIT_VALUES <= input_values(band) && top >= 0 &&
           top + down <= band.height && window_row(band, y) + down <= band.slice_rows;
}

INLINE float half_in_word(uint word, int place) {
    ushort bits = word >> 16 * place;
#if PTX
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    return vload_half(0, (const half *)&bits);
#endif
}

/* Rounding down changes nothing here, but gets NVIDIA's instruction that picks its own byte. */
INLINE float byte_in_word(uint word, int place) {
#if PTX
    float value;
    __asm__("cvt.rm.f32.u8 %0, %1;" : "=f"(value) : "r"(word >> 8 * place));
    return value;
#else
    return (uchar)(word >> 8 * place);
#endif
}

/* The run is `down` rows below value `start` of the input. Aligned rows hold whole units. */
INLINE void load_run(INPUT input, Band band, uint start, uint down, float *values) {
    const uint pitch = input_values(band);
    if (SHIFTED)
        start += down * pitch;
    global const Unit *source = (global const Unit *)input + start / UNIT_VALUES;
    if (!SHIFTED)
        source += down * (pitch / UNIT_VALUES);
    Unit units[UNITS];
    UNROLL for (int i = 0; i < UNITS; i++) units[i] = source[i];
    const uint *words = (const uint *)units;
    UNROLL for (int i = 0; i < RUN; i++) {
        int index = (SKIPPED + i) / WORD_VALUES, place = (SKIPPED + i) % WORD_VALUES;
        uint word = SHIFTED ? straddle(words[index], words[index + SHIFTED],
                                       start % WORD_VALUES * VALUE_SIZE * 8)
                            : words[index];
        values[i] = TYPE == U8    ? byte_in_word(word, place)
                    : TYPE == F16 ? half_in_word(word, place)
                                  : as_float(word);
    }
}

/* The run at `x`, in the row `down` below `y`; both are as read_tap takes them. Callers pass a
 * constant for `inside`, so that each case compiles to straight-line code whose loads overlap. */
INLINE void read_run(INPUT input, Band band, bool inside, int x, int y, int down, float *values) {
    if (inside) {
        load_run(input, band, window_row(band, y) * input_values(band) + x - LEFT * CHANNELS, down,
                 values);
        return;
    }
    const int row = window_row(band, y + down);
    UNROLL for (int i = 0; i < RUN; i++) values[i] = read_tap(input, band, row, x + i);
}
