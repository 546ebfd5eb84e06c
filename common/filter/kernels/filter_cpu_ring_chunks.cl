/* A chunk is as many values of one row as a tile has in all. */
#include "filter_cpu_stage.cl"
#include "filter_cpu_tile.cl"

#define CHUNK_VECTORS (TILE_ROWS * TILE_VECTORS)
#define CHUNK_VALUES (CHUNK_VECTORS * LANES)

/* A folded column needs a scaled copy of the weights. */
#if COLUMN_SYMMETRY
typedef const float *RingWeights;
#else
typedef Weights RingWeights;
#endif

/* A chunk on its way into the ring. */
typedef struct {
    global const Value *source;
    global Floats *target;
    global const Value *later; /* One to prefetch. */
} Chunk;

/* Floats that stay where they are come to the first cache instead. A short row pass is bound by
 * memory, and loses by that. */
INLINE void move_vector(Chunk chunk, int i) {
    if (AHEAD && i * LANES % LINE_VALUES == 0)
        prefetch_line(chunk.later + i * LANES);
    if (!IN_PLACE)
        chunk.target[i] = read_values(chunk.source + i * LANES);
    else if (TYPE == F32 && MASK_WIDTH > 12)
        prefetch_near(chunk.source + i * LANES);
}

/* Counting from `first` leaves no condition to test, where that is not a constant. */
INLINE void move_vectors(Chunk chunk, int first, const int count) {
    Chunk rest = {chunk.source + first * LANES, chunk.target + first, chunk.later + first * LANES};
#pragma unroll
    for (int i = 0; i < CHUNK_VECTORS; i++)
        if (i < count)
            move_vector(rest, i);
}

INLINE void move_chunk(Chunk chunk) {
    move_vectors(chunk, 0, CHUNK_VECTORS);
}
