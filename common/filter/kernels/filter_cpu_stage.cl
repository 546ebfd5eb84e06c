/* Staging a part of a row, with its border, for `ring` and `fft`.
 *
 * IN_PLACE  Whether it stands in for a row that is read from the image, and so keeps the image's
 *           type. Else it becomes floats */
#include "filter_cpu.cl"

#if IN_PLACE
typedef Value Source;
#define read_source read_values
#define load_source load_pinned_values
#define stage_value(value) (*(value))
#define stage_vector(values, target) copy_values(values, target, LANES)
#else
typedef float Source;
#define read_source read_floats
#define load_source load_floats
#define stage_value load_value
#define stage_vector(values, target) store_floats(read_values(values), target)
#endif

/* `target` has the values from `from` on. Any before that land on the first, before its own turn.
 */
INLINE void stage_border(global const Value *row, Band band, int pixel, int from,
                         global Source *target) {
    int source = border_index(pixel, band.width);
    bool is_zero = BORDER == CONSTANT ? source < 0 : false;
#pragma unroll
    for (int channel = 0; channel < CHANNELS; channel++) {
        int place = max(pixel * CHANNELS + channel - from, 0);
        target[place] = is_zero ? 0 : stage_value(row + source * CHANNELS + channel);
    }
}

/* Stages values `from` to `to` of a row, which may lie outside it. It may go on for up to a vector.
 */
INLINE void stage_span(INPUT input, Band band, int index, int from, int to, global Source *target) {
    if (index < 0) {
        for (int i = 0; i < to - from; i++)
            target[i] = 0;
        return;
    }
    const int end = input_values(band);
    global const Value *row = input + index * end;
#pragma clang loop vectorize(disable) unroll(disable)
    for (int pixel = -1; (pixel + 1) * CHANNELS > from; pixel--)
        stage_border(row, band, pixel, from, target);
    int x = max(from, 0);
#pragma clang loop vectorize(disable) unroll(disable)
    for (; x < to && x + LANES <= end; x += LANES)
        stage_vector(row + x, target + x - from);
#pragma clang loop vectorize(disable) unroll(disable)
    for (; x < min(to, end); x++)
        target[x - from] = stage_value(row + x);
#pragma clang loop vectorize(disable) unroll(disable)
    for (int pixel = band.width; pixel * CHANNELS < to; pixel++)
        stage_border(row, band, pixel, from, target);
}
