/* The cost of one 4x4 block, or cell, at one offset. */

#ifdef REFERENCE_IS_IMAGE
#define REFERENCE __read_only image2d_t
__constant sampler_t clamped =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int reference_pixel(REFERENCE reference, int2 size, int2 at) {
    return read_imageui(reference, clamped, at).x;
}
#else
#define REFERENCE __global const ushort *

int reference_pixel(REFERENCE reference, int2 size, int2 at) {
    return reference[(size_t)clamp(at.y, 0, size.y - 1) * size.x + clamp(at.x, 0, size.x - 1)];
}
#endif

int2 offset_at(int position) {
    return (int2)(position % SEARCH_DIMENSION, position / SEARCH_DIMENSION) - SEARCH_RANGE;
}

int cell_cost(__global const ushort *frame, REFERENCE reference, int2 size, int2 corner,
              int2 offset) {
    int cost = 0;
    for (int y = corner.y; y < corner.y + 4; y++)
        for (int x = corner.x; x < corner.x + 4; x++)
            cost += abs(frame[(size_t)y * size.x + x] -
                        reference_pixel(reference, size, (int2)(x, y) + offset));
    return cost;
}
