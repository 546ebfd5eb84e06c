/* The output file, which is also what a golden output holds. One walk over its pieces serves both
 * writing and comparing. Both formats are little-endian, as every supported host is. */
#include "sad.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "results are written as they are");

enum { STORED_ROWS = 6, TABLE_HEADER_SIZE = 8, NPY_HEADER_SIZE = 128 };

/* Takes the bytes that belong at an offset of the file. Giving false ends the walk. */
typedef bool Sink(void *context, uint64_t offset, const void *data, size_t size);

static uint64_t row_size(const sad_Problem *sad) {
    return sad_result_size(sad, 1, (pb_Layout){0});
}

static uint64_t file_size(const sad_Problem *sad) {
    return sad->mode == SAD_TABLE ? TABLE_HEADER_SIZE + STORED_ROWS * row_size(sad)
                                  : NPY_HEADER_SIZE + sad->rows * row_size(sad);
}

/* Parboil's file holds six rows of macroblocks: two each from the top, middle and bottom. */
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

/* The header is the one that NumPy writes for this array, byte for byte. */
static bool walk_vectors(const sad_Problem *sad, const pb_Result *result, Sink *sink,
                         void *context) {
    static const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_SIZE - 10, 0};
    char header[NPY_HEADER_SIZE], text[NPY_HEADER_SIZE - sizeof start];
    int length = snprintf(text, sizeof text,
                          "{'descr': '<i4', 'fortran_order': False, 'shape': (%d, %d, %d, 3), }",
                          sad->rows, sad->columns, SAD_BLOCKS);
    memset(header, ' ', sizeof header);
    memcpy(header, start, sizeof start);
    memcpy(header + sizeof start, text, length);
    header[sizeof header - 1] = '\n';
    if (result->band.first == 0 && !sink(context, 0, header, sizeof header))
        return false;
    return sink(context, sizeof header + result->band.first * row_size(sad), result->data,
                result->band.rows * row_size(sad));
}

static bool walk(const sad_Problem *sad, const pb_Result *result, Sink *sink, void *context) {
    return (sad->mode == SAD_TABLE ? walk_table : walk_vectors)(sad, result, sink, context);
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
    walk(problem->data, result, write_piece, &(Writer){file, ftello(file)});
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
    while (golden[i] == bytes[i])
        i++;
    return pb_Fail(comparison->error, PB_MISMATCH,
                   "the result agrees with the reference, but not with byte %" PRIu64
                   " of the golden output %s, which is damaged or was made from other inputs",
                   offset + i, comparison->golden->path);
}

bool sad_compare_golden(const pb_Problem *problem, const pb_Result *result, pb_Error *error) {
    const pb_File *golden = &problem->golden;
    if (!golden->path)
        return true;
    if (golden->size != file_size(problem->data))
        return pb_Fail(error, PB_MISMATCH,
                       "the golden output %s holds %zu bytes, but this problem's has %" PRIu64
                       "; it is damaged or was made with other inputs or options",
                       golden->path, golden->size, file_size(problem->data));
    return walk(problem->data, result, compare_piece, &(Comparison){golden, error});
}
