/* NumPy's .npy files, in format versions 1 to 3. */
#ifndef PB_NPY_H
#define PB_NPY_H

#include <parboil/benchmark.h>

enum { PB_NPY_MAX_AXES = 8 };

typedef struct {
    char kind;        /* NumPy's letter: b, i, u or f. */
    size_t item_size; /* In bytes. */
    int axes;
    size_t shape[PB_NPY_MAX_AXES];
    size_t count; /* Of items. */
    bool swapped; /* Whether its byte order is not the host's. */
    bool fortran_order;
    const unsigned char *data;
} pb_Npy;

/* Checks a file's header and size. The array points into the file. Fails with PB_BAD_INPUT. */
bool pb_ParseNpy(const pb_File *file, pb_Npy *array, pb_Error *error);

/* Whether `array->data` is already a C array: by rows, aligned and in the host's byte order. */
bool pb_NpyIsPlain(const pb_Npy *array);

/* Each counts items by rows and gives them in the host's form, whatever the file's order. */
void pb_CopyNpyItems(const pb_Npy *array, size_t first, size_t count, void *items);
float pb_NpyItemAsFloat(const pb_Npy *array, size_t index);

/* The type and shape as NumPy shows them: "float32" and "(480, 640)". */
typedef struct {
    char type[16], shape[PB_NPY_MAX_AXES * 22 + 4];
} pb_NpyText;
pb_NpyText pb_DescribeNpy(const pb_Npy *array);

/* Writes the header of a plain array with this kind, item size and shape. */
void pb_WriteNpyHeader(const pb_Npy *array, FILE *file);

#endif
