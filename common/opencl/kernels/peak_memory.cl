/* The fastest ways that we know to do nothing, to write memory and to copy it.
 *
 * A group takes RUN consecutive stretches, each of one vector for every item. On a GPU that is
 * coalesced; on a CPU, with one item to a group, it is one long run. STREAM bypasses the caches. */
#include "vectors.cl"

typedef VECTOR(uint, LANES) Words;

size_t place(int step) {
    return (get_group_id(0) * RUN + step) * get_local_size(0) + get_local_id(0);
}

void put(Words words, __global Words *target) {
#if STREAM
    STREAM_STORE(words, target);
#else
    *target = words;
#endif
}

__kernel void peak_launch(__global uint *out) {}

__kernel void peak_write(__global Words *out) {
    for (int step = 0; step < RUN; step++)
        put((Words)((uint)place(step)), out + place(step));
}

__kernel void peak_copy(__global Words *restrict out, __global const Words *restrict in) {
    for (int step = 0; step < RUN; step++)
        put(in[place(step)], out + place(step));
}
