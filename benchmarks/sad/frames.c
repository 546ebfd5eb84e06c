/* The two pictures: read from Parboil's frame files, or made up for a `random:` dataset.
 *
 * A frame file is little-endian u16 throughout: width, height, then the pixels by rows. */
#include "sad.h"

#include <inttypes.h>
#include <limits.h>

enum { REFERENCE, FRAME };
enum { HEADER_SIZE = 4, CHECKER_SIDE = 40 };

static uint16_t word_at(const unsigned char *bytes, size_t index) {
    return (uint16_t)(bytes[2 * index] | bytes[2 * index + 1] << 8);
}

static bool read_header(const pb_File *file, int *width, int *height, pb_Error *error) {
    if (file->size < HEADER_SIZE)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s %s: a frame starts with its width and height, two bytes each",
                       file->path, file->size ? "is truncated" : "is empty");
    *width = word_at(file->data, 0);
    *height = word_at(file->data, 1);
    uint64_t size = HEADER_SIZE + (uint64_t)*width * *height * sizeof(uint16_t);
    if (!*width || !*height)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has no pixels: its header says %dx%d, and each side must be at least 1",
                       file->path, *width, *height);
    if (file->size != size)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s holds %zu bytes, but its header (%dx%d) calls for %" PRIu64
                       "; if it is not a Parboil frame, `parboil dataset add` converts it",
                       file->path, file->size, *width, *height, size);
    return true;
}

/* Finds the first pixel above 255 in a file whose header is sound. */
PB_VECTORISED static bool find_deep_pixel(const pb_File *file, int *x, int *y) {
    int width = word_at(file->data, 0), height = word_at(file->data, 1);
    for (*y = 0; *y < height; ++*y) {
        const unsigned char *row = file->data + HEADER_SIZE + (size_t)*y * width * sizeof(uint16_t);
        uint16_t bits = 0;
        for (int i = 0; i < width; i++)
            bits |= word_at(row, i);
        for (*x = 0; bits > UINT8_MAX; ++*x)
            if (word_at(row, *x) > UINT8_MAX)
                return true;
    }
    return false;
}

static bool measure_files(const pb_File *files, sad_Problem *sad, pb_Error *error) {
    int width, height;
    if (!read_header(&files[REFERENCE], &sad->given_width, &sad->given_height, error) ||
        !read_header(&files[FRAME], &width, &height, error))
        return false;
    if (width != sad->given_width || height != sad->given_height)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s is %dx%d, but %s is %dx%d; the two frames must have the same size",
                       files[REFERENCE].path, sad->given_width, sad->given_height,
                       files[FRAME].path, width, height);
    return true;
}

bool sad_measure_frames(pb_Problem *problem, pb_Error *error) {
    sad_Problem *sad = problem->data;
    if (!problem->random.width)
        return measure_files(problem->inputs, sad, error);
    sad->given_width = problem->random.width;
    sad->given_height = problem->random.height;
    if (PB_MAX(sad->given_width, sad->given_height) > UINT16_MAX)
        return pb_Fail(error, PB_BAD_USAGE, "random:%dx%d is too large; a frame's sides end at %d",
                       sad->given_width, sad->given_height, UINT16_MAX);
    return true;
}

/* A table's pixels must fit, and are looked at only once it is known that the table does. */
bool sad_fits_bytes(const pb_Problem *problem) {
    const sad_Problem *sad = problem->data;
    if (sad->mode == SAD_TABLE || problem->random.width)
        return sad->depth <= CHAR_BIT;
    int x, y;
    return !find_deep_pixel(&problem->inputs[REFERENCE], &x, &y) &&
           !find_deep_pixel(&problem->inputs[FRAME], &x, &y);
}

static bool refuse_deep_pixels(const pb_File *file, const sad_Problem *sad, pb_Error *error) {
    int x, y;
    if (!find_deep_pixel(file, &x, &y))
        return true;
    return pb_Fail(error, PB_BAD_INPUT,
                   "%s has the pixel value %d at x %d, y %d; values above 255 could overflow a "
                   "table's 16-bit costs, so use --mode vectors",
                   file->path, word_at(file->data + HEADER_SIZE, (size_t)y * sad->given_width + x),
                   x, y);
}

/* The result is yet to be cut down to the dataset's depth. */
static uint64_t random_pixel(const pb_Problem *problem, int picture, int x, int y) {
    uint64_t seed = problem->random.seed;
    switch (problem->random.pattern) {
    case PB_FLAT:
        return pb_Random(seed, 0);
    case PB_EXTREME: /* A black and white checkerboard against its negative. */
        return (seed + picture + x / CHECKER_SIDE + y / CHECKER_SIDE) % 2 ? UINT16_MAX : 0;
    default:
        return pb_Random(seed, (uint64_t)picture << 32 | (uint64_t)y << 16 | x);
    }
}

static void fill_row(const pb_Problem *problem, int picture, int y, uint16_t *row) {
    const sad_Problem *sad = problem->data;
    int width = sad->given_width;
    if (problem->random.width) {
        for (int x = 0; x < width; x++)
            row[x] = random_pixel(problem, picture, x, y) & ((1U << sad->depth) - 1);
    } else {
        const unsigned char *pixels = problem->inputs[picture].data + HEADER_SIZE;
        for (int x = 0; x < width; x++)
            row[x] = word_at(pixels, (size_t)y * width + x);
    }
    for (int x = width; x < sad->width; x++)
        row[x] = row[width - 1];
}

bool sad_fill_frames(pb_Problem *problem, pb_Error *error) {
    const sad_Problem *sad = problem->data;
    for (int picture = REFERENCE; picture <= FRAME; picture++) {
        if (sad->mode == SAD_TABLE && !problem->random.width &&
            !refuse_deep_pixels(&problem->inputs[picture], sad, error))
            return false;
        uint16_t *pixels = picture == FRAME ? sad->frame : sad->reference;
        for (int y = 0; y < sad->height; y++)
            fill_row(problem, picture, PB_MIN(y, sad->given_height - 1),
                     pixels + (size_t)y * sad->width);
    }
    return true;
}
