/* Reading the image with its border, and placing the output. */
#include "filter.h"

static int modulo(int value, int period) {
    return (value % period + period) % period;
}

int pb_BorderIndex(pb_Border border, int index, int size) {
    if (index >= 0 && index < size)
        return index;
    switch (border) {
    case PB_CONSTANT:
        return -1;
    case PB_REFLECT: /* c b a | a b c */
        index = modulo(index, 2 * size);
        return PB_MIN(index, 2 * size - 1 - index);
    case PB_MIRROR: /* c b | a b c */
        index = modulo(index, PB_MAX(2 * size - 2, 1));
        return PB_MIN(index, 2 * size - 2 - index);
    case PB_WRAP:
        return modulo(index, size);
    default:
        return index < 0 ? 0 : size - 1;
    }
}

static void decode(const pb_Filter *filter, int row, int first, int count, float *values) {
    size_t index = (size_t)row * filter->width * filter->channels + first;
    const char *source = (const char *)filter->pixels + index * pb_types[filter->type].size;
    pb_DecodeValues(filter->type, source, count, values);
}

float pb_InputValue(const pb_Filter *filter, int y, int x, int channel) {
    int row = pb_BorderIndex(filter->border, y, filter->height);
    int column = pb_BorderIndex(filter->border, x, filter->width);
    float value = 0;
    if (row >= 0 && column >= 0)
        decode(filter, row, column * filter->channels + channel, 1, &value);
    return value;
}

void pb_ReadWindowRow(const pb_Filter *filter, int y, int first, int count, float *values) {
    int channels = filter->channels;
    int row = pb_BorderIndex(filter->border, y - filter->top, filter->height);
    for (int done = 0; done < count;) {
        int place = first + done - filter->left * channels;
        int inside = PB_MIN(count - done, filter->width * channels - place);
        if (row >= 0 && place >= 0 && inside > 0) {
            decode(filter, row, place, inside, values + done);
            done += inside;
        } else {
            int x = (first + done) / channels - filter->left;
            values[done] = pb_InputValue(filter, y - filter->top, x, (first + done) % channels);
            done++;
        }
    }
}

float pb_AddTap(const pb_Filter *filter, float sum, float weight, float value) {
    if (!filter->half_sums)
        return sum + weight * value;
    float product = pb_NearestValue(PB_F16, weight) * pb_NearestValue(PB_F16, value);
    return pb_NearestValue(PB_F16, sum + product);
}

void pb_StoreSums(const pb_Filter *filter, const float *sums, int y, int first, int count,
                  void *output) {
    size_t index = (size_t)y * filter->out_width * filter->channels + first;
    pb_EncodeValues(filter->out_type, filter->rounding, sums, count,
                    (char *)output + index * pb_types[filter->out_type].size);
}

pb_Npy pb_OutputArray(const pb_Filter *filter) {
    return (pb_Npy){
        .kind = pb_types[filter->out_type].kind,
        .item_size = pb_types[filter->out_type].size,
        .axes = filter->channels > 1 || filter->file.axes == 3 ? 3 : 2,
        .shape = {filter->out_height, filter->out_width, filter->channels},
    };
}

const void *pb_FindResult(const pb_Filter *filter, const pb_Result *result, int y, int first) {
    size_t values = (size_t)filter->out_width * filter->channels;
    size_t index = (y - result->band.first) * PB_MAX(result->layout.pitch, values) + first;
    return (const char *)result->data + index * pb_types[filter->out_type].size;
}

void pb_WriteFilter(const pb_Problem *problem, const pb_Result *result, FILE *file) {
    const pb_Filter *filter = problem->data;
    pb_Npy array = pb_OutputArray(filter);
    if (result->band.first == 0)
        pb_WriteNpyHeader(&array, file);
    for (int y = result->band.first; y < result->band.first + result->band.rows; y++)
        fwrite(pb_FindResult(filter, result, y, 0), array.item_size * filter->channels,
               filter->out_width, file);
}
