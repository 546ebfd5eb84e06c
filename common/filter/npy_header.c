/* A .npy file is a magic string, a version, the header's length, the header and the items. The
 * header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (480, 640), } */
#include "npy.h"

#include "support/text.h"
#include <ctype.h>
#include <stdckdint.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1, LENGTH_START = MAGIC_SIZE + 2, DATA_ALIGNMENT = 64 };
static const char host_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

/* The part of a header that is still to be read. */
typedef struct {
    const unsigned char *next, *end;
} Cursor;

static void skip_spaces(Cursor *cursor) {
    while (cursor->next < cursor->end && isspace(*cursor->next))
        cursor->next++;
}

static bool take(Cursor *cursor, const char *token) {
    size_t length = strlen(token);
    skip_spaces(cursor);
    if ((size_t)(cursor->end - cursor->next) < length || memcmp(cursor->next, token, length) != 0)
        return false;
    cursor->next += length;
    return true;
}

static bool take_string(Cursor *cursor, pb_Word *word) {
    if (!take(cursor, "'") && !take(cursor, "\""))
        return false;
    const unsigned char *close = memchr(cursor->next, cursor->next[-1], cursor->end - cursor->next);
    if (!close || close - cursor->next >= (ptrdiff_t)sizeof word->text)
        return false;
    pb_Print(word->text, "%.*s", (int)(close - cursor->next), cursor->next);
    cursor->next = close + 1;
    return true;
}

static bool take_length(Cursor *cursor, size_t *length) {
    skip_spaces(cursor);
    const unsigned char *start = cursor->next;
    for (*length = 0; cursor->next < cursor->end && isdigit(*cursor->next); cursor->next++)
        if (ckd_mul(length, *length, 10) || ckd_add(length, *length, *cursor->next - '0'))
            return false;
    bool has_digits = cursor->next > start;
    take(cursor, "L"); /* Python 2 wrote (3L, 3L). */
    return has_digits;
}

static bool take_shape(Cursor *cursor, pb_Npy *array) {
    if (!take(cursor, "("))
        return false;
    for (array->axes = 0; !take(cursor, ")");) {
        if (array->axes == PB_NPY_MAX_AXES || !take_length(cursor, &array->shape[array->axes]))
            return false;
        array->axes++;
        if (!take(cursor, ","))
            return take(cursor, ")");
    }
    return true;
}

static bool take_boolean(Cursor *cursor, bool *value) {
    *value = take(cursor, "True");
    return *value || take(cursor, "False");
}

static bool take_dictionary(Cursor *cursor, pb_Npy *array, pb_Word *type) {
    bool has_type = false, has_order = false, has_shape = false;
    pb_Word key;
    if (!take(cursor, "{"))
        return false;
    while (take_string(cursor, &key) && take(cursor, ":")) {
        if (strcmp(key.text, "descr") == 0)
            has_type = take_string(cursor, type);
        else if (strcmp(key.text, "fortran_order") == 0)
            has_order = take_boolean(cursor, &array->fortran_order);
        else if (strcmp(key.text, "shape") == 0)
            has_shape = take_shape(cursor, array);
        if (!take(cursor, ","))
            break;
    }
    return has_type && has_order && has_shape && take(cursor, "}");
}

/* `type` is a byte order, a kind and a size, such as "<f4". */
static bool set_type(pb_Npy *array, const char *type) {
    long long size;
    if (strlen(type) < 3 || !strchr("<>|=", type[0]) || !strchr("biuf", type[1]) ||
        !pb_ParseInteger(type + 2, 1, sizeof(long double), &size))
        return false;
    array->kind = type[1];
    array->item_size = (size_t)size;
    array->swapped = size > 1 && strchr("<>", type[0]) && type[0] != host_order;
    if (array->kind == 'f')
        return size == 2 || size == 4 || size == 8 || array->item_size == sizeof(long double);
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool find_header(const pb_File *file, Cursor *header, pb_Error *error) {
    if (file->size < LENGTH_START || memcmp(file->data, magic, MAGIC_SIZE) != 0)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s is %s; save one array with numpy.save, or convert a picture with "
                       "`parboil dataset add`",
                       file->path, file->size ? "not a .npy file" : "empty");
    int version = file->data[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has .npy format version %d; save it in version 1, 2 or 3", file->path,
                       version);
    size_t start = LENGTH_START + (version == 1 ? 2 : 4), length = 0;
    for (size_t i = PB_MIN(start, file->size); i > LENGTH_START; i--)
        length = length << 8 | file->data[i - 1];
    if (start > file->size || length > file->size - start)
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s is truncated: it ends inside its header, after %zu bytes; save or copy "
                       "it again",
                       file->path, file->size);
    *header = (Cursor){file->data + start, file->data + start + length};
    return true;
}

static bool check_size(const pb_File *file, pb_Npy *array, pb_Error *error) {
    double count = 1; /* A header that lies could overflow any integer. */
    for (int axis = 0; axis < array->axes; axis++)
        count *= (double)array->shape[axis];
    double needed = (double)(array->data - file->data) + count * (double)array->item_size;
    if (needed != (double)file->size) {
        pb_NpyText text = pb_DescribeNpy(array);
        return pb_Fail(
            error, PB_BAD_INPUT,
            "%s is %s: it holds %zu bytes, but its header (%s, shape %s) calls for %.0f; "
            "save or copy it again",
            file->path, needed > (double)file->size ? "truncated" : "too long", file->size,
            text.type, text.shape, needed);
    }
    array->count = (size_t)count;
    return true;
}

bool pb_ParseNpy(const pb_File *file, pb_Npy *array, pb_Error *error) {
    Cursor header;
    pb_Word type;
    if (!find_header(file, &header, error))
        return false;
    *array = (pb_Npy){.data = header.end};
    if (!take_dictionary(&header, array, &type))
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s has a header that is damaged, or not that of a plain array of numbers; "
                       "save one with numpy.save",
                       file->path);
    if (!set_type(array, type.text))
        return pb_Fail(error, PB_BAD_INPUT,
                       "%s holds items of type '%s', which are not real numbers; convert them with "
                       ".astype('float32')",
                       file->path, type.text);
    return check_size(file, array, error);
}

pb_NpyText pb_DescribeNpy(const pb_Npy *array) {
    pb_NpyText text = {.type = "bool", .shape = "("};
    const char *integer = array->kind == 'u' ? "uint" : "int";
    if (array->kind != 'b')
        pb_Print(text.type, "%s%zu", array->kind == 'f' ? "float" : integer, 8 * array->item_size);
    for (int axis = 0; axis < array->axes; axis++)
        pb_Append(text.shape, "%s%zu", axis ? ", " : "", array->shape[axis]);
    pb_Append(text.shape, "%s)", array->axes == 1 ? "," : "");
    return text;
}

void pb_WriteNpyHeader(const pb_Npy *array, FILE *file) {
    char header[256];
    pb_Print(header, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
             array->item_size == 1 ? '|' : host_order, array->kind, array->item_size,
             pb_DescribeNpy(array).shape);
    int start = LENGTH_START + 2;
    int length = PB_ROUND_UP(start + (int)strlen(header) + 1, DATA_ALIGNMENT) - start;
    fprintf(file, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 0xff, length >> 8, length - 1, header);
}
