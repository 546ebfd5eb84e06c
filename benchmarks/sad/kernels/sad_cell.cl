/* The cost of one 4x4 block, or cell, at one offset. */

#ifdef REFERENCE_IS_IMAGE
#define REFERENCE __read_only image2d_t
__constant sampler_t clamped =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int reference_pixel(REFERENCE reference, int x, int y) {
    return read_imageui(reference, clamped, (int2)(x, y)).x;
}

int4 reference_row(REFERENCE reference, int2 size, int x, int y) {
    return (int4)(reference_pixel(reference, x, y), reference_pixel(reference, x + 1, y),
                  reference_pixel(reference, x + 2, y), reference_pixel(reference, x + 3, y));
}
#else
#define REFERENCE __global const ushort *

/* Four pixels from (x, y) to the right, clamped to the picture. */
int4 reference_row(REFERENCE reference, int2 size, int x, int y) {
    __global const ushort *row = reference + (size_t)clamp(y, 0, size.y - 1) * size.x;
    if (x >= 0 && x + 4 <= size.x)
        return convert_int4(vload4(0, row + x));
    int4 columns = clamp(x + (int4)(0, 1, 2, 3), (int4)0, (int4)(size.x - 1));
    return (int4)(row[columns.x], row[columns.y], row[columns.z], row[columns.w]);
}
#endif

int2 offset_at(int position) {
    return (int2)(position % SEARCH_DIMENSION, position / SEARCH_DIMENSION) - SEARCH_RANGE;
}

int cell_cost(__global const ushort *frame, REFERENCE reference, int2 size, int2 corner,
              int2 offset) {
    int4 sums = 0;
#pragma unroll
    for (int i = 0; i < 4; i++) {
        int4 pixels = convert_int4(vload4(0, frame + (size_t)(corner.y + i) * size.x + corner.x));
        int4 others = reference_row(reference, size, corner.x + offset.x, corner.y + offset.y + i);
        sums += max(pixels - others, others - pixels);
    }
    return sums.x + sums.y + sums.z + sums.w;
}
