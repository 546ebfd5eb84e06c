/* A libFuzzer target for the .npy reader. */
#include "filter/npy.h"

#include <assert.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pb_Npy array;
    pb_Error error;
    if (!pb_ParseNpy(&(pb_File){"fuzz.npy", data, size}, &array, &error)) {
        assert(error.status == PB_BAD_INPUT);
        return 0;
    }
    assert(array.data + array.count * array.item_size == data + size);
    void *items = malloc(size);
    pb_CopyNpyItems(&array, 0, array.count, items);
    free(items);
    for (size_t index = 0; index < array.count; index++)
        pb_NpyItemAsFloat(&array, index);
    pb_DescribeNpy(&array);
    return 0;
}
