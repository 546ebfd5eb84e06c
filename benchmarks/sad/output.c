/* The output file, which is also what a golden output holds: six rows of a table in Parboil's
 * format, or all vectors as a .npy. */
#include "sad.h"

#include "filter/npy.h"

#include <inttypes.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Parboil's file is little-endian");

enum { STORED_ROWS = 6, TABLE_HEADER_SIZE = 8 };

/* Takes the bytes that belong at an offset of a table file. Giving false ends the walk. */
typedef bool Sink(void *context, uint64_t offset, const void *data, size_t size);

static uint64_t row_size(const sad_Problem *sad) {
    return sad_result_size(sad, 1, (pb_Layout){});
}

static pb_Npy vectors_array(const sad_Problem *sad) {
    return (pb_Npy){.kind = 'i',
                    .item_size = sizeof(int32_t),
                    .axes = 4,
                    .shape = {sad->rows, sad->columns, SAD_BLOCKS, 3}};
}

/* Parboil's file holds six rows of macroblocks: two each from the top, middle and bottom. One walk
 * over its pieces serves both writing and comparing. */
static bool walk_table(const sad_Problem *sad, const pb_Result *result, Sink *sink, void *context) {
    const uint32_t header[] = {STORED_ROWS * sad->columns, 0};
    if (result->band.first == 0 && !sink(context, 0, header, sizeof header))
        return false;

    int last = sad->rows - 1, middle = sad->rows / 2;
    const int rows[STORED_ROWS] = {0, 1, middle - 1, middle, last - 1, last};
    uint16_t spare[SAD_MAX_POSITIONS];
    size_t size = sad->positions * sizeof(uint16_t);
    for (int stored = 0; stored < STORED_ROWS; stored++) {
        int row = PB_CLAMP(rows[stored], 0, last) - result->band.first;
        if (row < 0 || row >= result->band.rows)
            continue;
        uint64_t offset = sizeof header + stored * row_size(sad);
        for (int i = 0; i < sad->columns * SAD_BLOCKS; i++, offset += size) {
            int macroblock = row * sad->columns + i / SAD_BLOCKS;
            const uint16_t *costs = sad_table_row(sad, result, macroblock, i % SAD_BLOCKS, spare);
            if (!sink(context, offset, costs, size))
                return false;
        }
    }
    return true;
}

typedef struct {
    FILE *file;
    uint64_t offset;
} Writer;

/* Seeking empties the stream's buffer, so it is done only where a piece does not follow on. */
static bool write_piece(void *context, uint64_t offset, const void *data, size_t size) {
    Writer *writer = context;
    if (offset != writer->offset && fseeko(writer->file, (off_t)offset, SEEK_SET) != 0)
        return false;
    writer->offset = offset + size;
    return fwrite(data, 1, size, writer->file) == size;
}

void sad_write(const pb_Problem *problem, const pb_Result *result, FILE *file) {
    const sad_Problem *sad = problem->data;
    if (sad->mode == SAD_TABLE) {
        walk_table(sad, result, write_piece, &(Writer){file, ftello(file)});
        return;
    }
    pb_Npy array = vectors_array(sad);
    if (result->band.first == 0)
        pb_WriteNpyHeader(&array, file);
    fwrite(result->data, row_size(sad), result->band.rows, file);
}

typedef struct {
    const pb_File *golden;
    pb_Error *error;
} Comparison;

static bool compare_piece(void *context, uint64_t offset, const void *data, size_t size) {
    const Comparison *comparison = context;
    const unsigned char *golden = comparison->golden->data + offset, *bytes = data;
    if (memcmp(golden, bytes, size) == 0)
        return true;
    size_t i = 0;
    while (i < size && memcmp(golden + i, bytes + i, 1) == 0)
        i++;
    return pb_Fail(comparison->error, PB_MISMATCH,
                   "the result agrees with the reference, but not with byte %" PRIu64
                   " of the golden output %s, which is damaged or was made from other inputs",
                   offset + i, comparison->golden->path);
}

static bool compare_table(const sad_Problem *sad, const pb_Result *result, const pb_File *golden,
                          pb_Error *error) {
    uint64_t size = TABLE_HEADER_SIZE + STORED_ROWS * row_size(sad);
    if (golden->size != size)
        return pb_Fail(error, PB_MISMATCH,
                       "the golden output %s holds %zu bytes, but this problem's has %" PRIu64
                       "; it is damaged or was made with other inputs or options",
                       golden->path, golden->size, size);
    return walk_table(sad, result, compare_piece, &(Comparison){golden, error});
}

static bool compare_vectors(const sad_Problem *sad, const pb_Result *result, const pb_File *golden,
                            pb_Error *error) {
    pb_Npy array, wanted = vectors_array(sad);
    if (!pb_ParseNpy(golden, &array, error))
        return pb_Fail(error, PB_MISMATCH, "the golden output %s", error->message);
    pb_NpyText found = pb_DescribeNpy(&array), expected = pb_DescribeNpy(&wanted);
    if (strcmp(found.type, expected.type) != 0 || strcmp(found.shape, expected.shape) != 0 ||
        !pb_NpyIsPlain(&array))
        return pb_Fail(error, PB_MISMATCH,
                       "the golden output %s is %s of shape %s, but this problem's is "
                       "little-endian %s of shape %s, in C order",
                       golden->path, found.type, found.shape, expected.type, expected.shape);
    return compare_piece(&(Comparison){golden, error},
                         array.data - golden->data + result->band.first * row_size(sad),
                         result->data, result->band.rows * row_size(sad));
}

bool sad_compare_golden(const pb_Problem *problem, const pb_Result *result, pb_Error *error) {
    const sad_Problem *sad = problem->data;
    if (!problem->golden.path)
        return true;
    return (sad->mode == SAD_TABLE ? compare_table : compare_vectors)(sad, result, &problem->golden,
                                                                      error);
}
