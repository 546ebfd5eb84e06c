/* A full search for each macroblock's 16x16 vector, on libavutil's assembly and all cores. */
#include <libavutil/avutil.h>
#include <libavutil/pixelutils.h>
#include <limits.h>
#include <stdlib.h>

enum { MACROBLOCK_BITS = 4, MACROBLOCK = 1 << MACROBLOCK_BITS, FIRST_BLOCK_ALIGNED = 1 };

typedef struct {
    int32_t dx, dy, cost;
} Vector;

static av_pixelutils_sad_fn sad;

/* libavutil's version, or null if it was built without pixelutils. */
const char *start() {
    sad = av_pixelutils_get_sad_fn(MACROBLOCK_BITS, MACROBLOCK_BITS, FIRST_BLOCK_ALIGNED, nullptr);
    return sad ? av_version_info() : nullptr;
}

static Vector search_block(const uint8_t *block, ptrdiff_t block_pitch, const uint8_t *centre,
                           ptrdiff_t pitch, int range) {
    Vector best = {0, 0, INT_MAX};
    for (int dy = -range; dy <= range; dy++) {
        for (int dx = -range; dx <= range; dx++) {
            int cost = sad(block, block_pitch, centre + dy * pitch + dx, pitch);
            if (cost > best.cost)
                continue;
            if (cost < best.cost || abs(dx) + abs(dy) < abs(best.dx) + abs(best.dy))
                best = (Vector){dx, dy, cost};
        }
    }
    return best;
}

/* `frame` is whole macroblocks, aligned to 16 bytes. `reference` has `range` more on each side. */
void search(const uint8_t *frame, const uint8_t *reference, int rows, int columns, int range,
            Vector *vectors) {
    ptrdiff_t width = (ptrdiff_t)columns * MACROBLOCK, pitch = width + range + range;
#pragma omp parallel for collapse(2)
    for (ptrdiff_t row = 0; row < rows; row++) {
        for (ptrdiff_t column = 0; column < columns; column++) {
            ptrdiff_t x = column * MACROBLOCK, y = row * MACROBLOCK;
            const uint8_t *centre = reference + (y + range) * pitch + x + range;
            vectors[row * columns + column] =
                search_block(frame + y * width + x, width, centre, pitch, range);
        }
    }
}
