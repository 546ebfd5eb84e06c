/* Each work-item computes LANES consecutive values of a row, with one vector load for each tap.
 * Where its window crosses the left or right edge, it computes them one by one.
 *
 * UNROLL        0: no loop is unrolled; 1: the loop along each row of the mask; 2: both loops
 * PARTIAL_SUMS  Taps are dealt out among this many sums, which do not wait for each other */
#include "conv2d_window.cl"
#include "filter_lanes.cl"

#if HALF_SUMS
typedef WIDE(half) Sums;
#else
typedef Floats Sums;
#endif

typedef union {
    Sums all;
    Sum lanes[LANES];
} SumLanes;

typedef union {
    Floats all;
    float lanes[LANES];
} FloatLanes;

/* These two go lane by lane, as NVIDIA's compiler has vectors of half but cannot convert them. */
Sums to_sums(Floats floats) {
    FloatLanes from = {floats};
    SumLanes to;
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        to.lanes[lane] = from.lanes[lane];
    return to.all;
}

Floats to_floats(Sums sums) {
    SumLanes from = {sums};
    FloatLanes to;
#pragma unroll
    for (int lane = 0; lane < LANES; lane++)
        to.lanes[lane] = from.lanes[lane];
    return to.all;
}

/* LANES values that all lie inside the image. */
Floats read_values(INPUT input, Band band, int row, int column) {
#if IMAGE_INPUT
    float values[LANES];
    if (CHANNELS == 4 && LANES >= 4) {
        for (int texel = 0; texel < LANES / 4; texel++)
            vstore4(read_texel(input, column / 4 + texel, row), texel, values);
    } else {
        for (int lane = 0; lane < LANES; lane++)
            values[lane] = read_value(input, band, row, column + lane);
    }
    return LOAD_LANES(values);
#else
    return load_values(input + row * input_values(band) + column);
#endif
}

Floats sum_inside(INPUT input, Weights mask, Band band, int y, int column) {
    Sums sums[PARTIAL_SUMS];
    for (int part = 0; part < PARTIAL_SUMS; part++)
        sums[part] = (Sum)0;
#if UNROLL == 2
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int v = 0; v < MASK_HEIGHT; v++) {
        int row = window_row(band, y + v);
        if (BORDER == CONSTANT && row < 0)
            continue;
#if UNROLL >= 1
#pragma unroll
#else
#pragma unroll 1
#endif
        for (int turn = 0; turn < MASK_WIDTH; turn += PARTIAL_SUMS) {
#pragma unroll
            for (int part = 0; part < PARTIAL_SUMS; part++) {
                int u = turn + part;
                if (u < MASK_WIDTH)
                    sums[part] += (Sum)mask[v * MASK_WIDTH + u] *
                                  to_sums(read_values(input, band, row, column + u * CHANNELS));
            }
        }
    }
    for (int part = 1; part < PARTIAL_SUMS; part++)
        sums[0] += sums[part];
    return to_floats(sums[0]);
}

kernel void conv2d_vector(INPUT input, Weights mask, global Result *output, BAND_PARAMETERS) {
    const Band band = BAND;
    int x = get_global_id(0) * LANES, y = get_global_id(1);
    if (y >= rows)
        return;

    int column = x - LEFT * CHANNELS;
    output += y * pitch;
    if (column >= 0 && column + (MASK_WIDTH - 1) * CHANNELS + LANES <= input_values(band)) {
        store_results(sum_inside(input, mask, band, y, column), output + x);
    } else {
        for (int end = min(x + LANES, output_values(band)); x < end; x++)
            store_result(sum_window(input, mask, band, y, x), output + x);
    }
}
