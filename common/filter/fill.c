/* Makes or converts the pixels, and notes what the error bound and the harness must know. */
#include "filter.h"

#include "random.h"
#include <math.h>

enum { CHUNK = 2048 };

static void fill_chunk(const pb_Problem *problem, size_t first, size_t count) {
    const pb_Filter *filter = problem->data;
    float values[CHUNK];
    if (filter->file.data) {
        alignas(float) unsigned char items[sizeof values];
        pb_CopyNpyItems(&filter->file, first, count, items);
        pb_DecodeValues(filter->file_type, items, count, values);
    } else {
        pb_MakeRandomValues(problem, first, count, values);
    }
    pb_EncodeValues(filter->type, PB_ROUND_NEAREST, values, count,
                    (char *)filter->pixels_to_fill + first * pb_types[filter->type].size);
}

/* Gives the largest finite magnitude, and counts the values that are not finite. Magnitudes
 * are in the same order as their bits, and every compiler vectorises a maximum of integers. */
PB_VECTORISED static float survey_chunk(const pb_Filter *filter, size_t first, size_t count,
                                        size_t *not_finite) {
    float values[CHUNK];
    int32_t largest = 0, finite = 0;
    pb_DecodeValues(filter->type,
                    (const char *)filter->pixels + first * pb_types[filter->type].size, count,
                    values);
    for (size_t i = 0; i < count; i++) {
        pb_Float magnitude = {.value = isfinite(values[i]) ? fabsf(values[i]) : 0};
        largest = PB_MAX(largest, (int32_t)magnitude.bits);
        finite += isfinite(values[i]) != 0;
    }
    *not_finite += count - finite;
    return (pb_Float){.bits = largest}.value;
}

bool pb_FillFilter(pb_Problem *problem, pb_Error *) {
    pb_Filter *filter = problem->data;
    size_t total = (size_t)filter->width * filter->height * filter->channels, not_finite = 0;
    float largest = 0;
#pragma omp parallel for reduction(max : largest) reduction(+ : not_finite) if (total > 16 * CHUNK)
    for (size_t first = 0; first < total; first += CHUNK) {
        size_t count = PB_MIN(CHUNK, total - first);
        if (filter->pixels_to_fill)
            fill_chunk(problem, first, count);
        float largest_here = survey_chunk(filter, first, count, &not_finite);
        largest = PB_MAX(largest, largest_here);
    }
    filter->largest_pixel = largest;
    problem->has_nan = not_finite > 0;
    return true;
}
