#include "npy.h"

#include "values.h"
#include <string.h>

static bool is_by_rows(const pb_Npy *array) {
    return !array->swapped && !array->fortran_order;
}

bool pb_NpyIsPlain(const pb_Npy *array) {
    return is_by_rows(array) && (uintptr_t)array->data % array->item_size == 0;
}

static const unsigned char *find_item(const pb_Npy *array, size_t index) {
    if (!array->fortran_order)
        return array->data + index * array->item_size;
    size_t place = 0;
    for (int axis = array->axes - 1; axis >= 0; axis--) {
        place = place * array->shape[axis] + index % array->shape[axis];
        index /= array->shape[axis];
    }
    return array->data + place * array->item_size;
}

void pb_CopyNpyItems(const pb_Npy *array, size_t first, size_t count, void *items) {
    size_t size = array->item_size;
    if (is_by_rows(array)) {
        memcpy(items, find_item(array, first), count * size);
        return;
    }
    unsigned char *next = items;
    for (size_t index = first; index < first + count; index++) {
        const unsigned char *item = find_item(array, index);
        for (size_t byte = 0; byte < size; byte++)
            *next++ = item[array->swapped ? size - 1 - byte : byte];
    }
}

typedef union {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint16_t f16;
    float f32;
    double f64;
    long double extended;
} Item;

static float integer_as_float(const Item *item, size_t size, bool is_signed) {
    switch (size) {
    case 1:
        return is_signed ? (float)item->i8 : (float)(uint8_t)item->i8;
    case 2:
        return is_signed ? (float)item->i16 : (float)(uint16_t)item->i16;
    case 4:
        return is_signed ? (float)item->i32 : (float)(uint32_t)item->i32;
    default:
        return is_signed ? (float)item->i64 : (float)(uint64_t)item->i64;
    }
}

float pb_NpyItemAsFloat(const pb_Npy *array, size_t index) {
    Item item = {.extended = 0};
    pb_CopyNpyItems(array, index, 1, &item);
    if (array->kind != 'f')
        return integer_as_float(&item, array->item_size, array->kind == 'i');
    if (array->item_size > sizeof(float))
        return array->item_size == sizeof(double) ? (float)item.f64 : (float)item.extended;
    float value;
    pb_DecodeValues(array->item_size == sizeof(float) ? PB_F32 : PB_F16, &item, 1, &value);
    return value;
}
