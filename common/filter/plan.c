#include "plan.h"

#include "support/text.h"

static pb_Band find_slice(const pb_Filter *filter, pb_Band band) {
    int start = band.first - filter->top, rows = band.rows + filter->mask_height - 1;
    if (filter->border == PB_WRAP && rows < filter->height)
        return (pb_Band){pb_BorderIndex(PB_WRAP, start, filter->height), rows};
    int first = band.first, last = band.first;
    for (int y = start; y < start + rows; y++) {
        int row = pb_BorderIndex(filter->border, y, filter->height);
        first = row < 0 ? first : PB_MIN(first, row);
        last = PB_MAX(last, row);
    }
    return (pb_Band){first, last - first + 1};
}

/* Four channels make a texel. No format has three, so other images have a texel for each value. */
static void make_image(pb_Buffer *buffer, const pb_Filter *filter, int rows) {
    static const cl_channel_type types[] = {
        [PB_U8] = CL_UNSIGNED_INT8, [PB_F16] = CL_HALF_FLOAT, [PB_F32] = CL_FLOAT};
    bool rgba = filter->channels == 4;
    buffer->format = (cl_image_format){rgba ? CL_RGBA : CL_R, types[filter->type]};
    /* PoCL 3.1 misreads halves with one channel, so these go as their bits. */
    if (filter->type == PB_F16 && !rgba)
        buffer->format.image_channel_data_type = CL_UNSIGNED_INT16;
    buffer->width = (size_t)filter->width * (rgba ? 1 : filter->channels);
    buffer->height = rows;
}

static pb_Argument add_slice(pb_Plan *plan, const pb_Filter *filter, pb_Band slice,
                             pb_Storage storage) {
    size_t row_size = pb_types[filter->type].size * filter->width * filter->channels;
    int wrapped_rows = slice.first + slice.rows - filter->height;
    pb_Buffer buffer = {
        .name = "input",
        .role = PB_INPUT,
        .size = (uint64_t)slice.rows * row_size,
        .data = (const char *)filter->pixels + slice.first * row_size,
    };
    if (wrapped_rows > 0)
        buffer.tail = (pb_Bytes){filter->pixels, wrapped_rows * row_size};
    if (storage == PB_IN_IMAGE)
        make_image(&buffer, filter, slice.rows);
    return pb_AddBuffer(plan, buffer);
}

pb_FilterBuffers pb_BeginFilterPlan(pb_Plan *plan, const pb_Filter *filter, pb_Storage storage,
                                    int alignment) {
    size_t weights_size = filter->taps * sizeof *filter->weights;
    pb_Define(plan, "TYPE", filter->type);
    pb_Define(plan, "OUT_TYPE", filter->out_type);
    pb_Define(plan, "CHANNELS", filter->channels);
    pb_Define(plan, "MASK_WIDTH", filter->mask_width);
    pb_Define(plan, "MASK_HEIGHT", filter->mask_height);
    pb_Define(plan, "BORDER", filter->border);
    pb_Define(plan, "MASK_FITS",
              filter->mask_width <= filter->width && filter->mask_height <= filter->height);
    pb_Define(plan, "ROUNDING", filter->rounding);
    pb_Define(plan, "HALF_SUMS", filter->half_sums);
    pb_Define(plan, "IMAGE_INPUT", storage == PB_IN_IMAGE);
    /* Compilers keep their own constants in that memory too. */
    pb_Define(plan, "CONSTANT_WEIGHTS", weights_size <= plan->device->constant_memory / 2);
    if (filter->half_sums) {
        plan->probe = "half_probe.cl";
        plan->probed = "half arithmetic";
    }

    pb_FilterBuffers buffers = {.slice = find_slice(filter, plan->band)};
    buffers.values = filter->out_width * filter->channels;
    buffers.pitch = PB_ROUND_UP(buffers.values, alignment);
    plan->layout.pitch = buffers.pitch == buffers.values ? 0 : buffers.pitch;
    uint64_t output_values = (uint64_t)buffers.pitch * plan->band.rows;
    buffers.input = add_slice(plan, filter, buffers.slice, storage);
    buffers.weights = pb_AddInput(plan, "weights", filter->weights, weights_size);
    buffers.output = pb_AddOutput(plan, "output", output_values * pb_types[filter->out_type].size);
    return buffers;
}

pb_Launch pb_FilterLaunch(const pb_Plan *plan, const pb_Filter *filter,
                          const pb_FilterBuffers *buffers, const char *kernel) {
    return (pb_Launch){
        .kernel = kernel,
        .arguments = {buffers->input, buffers->weights, buffers->output, pb_Int(filter->width),
                      pb_Int(filter->height), pb_Int(plan->band.first), pb_Int(plan->band.rows),
                      pb_Int(buffers->slice.first), pb_Int(buffers->slice.rows),
                      pb_Int(buffers->pitch)},
    };
}

/* Left to itself, a driver has only groups of one work-item for an image whose sides are prime. */
void pb_AddFilterGrid(pb_Plan *plan, pb_Launch launch, int width, int height) {
    launch.global[0] = width;
    launch.global[1] = height;
    launch.local[0] = 32;
    launch.local[1] = 4;
    pb_AddLaunch(plan, launch);
}

void pb_SkipMethod(pb_Plan *plan, const char *names, int method) {
    pb_Skip(plan, "method=%s cannot run this filter on \"%s\"", pb_WordAt(names, method).text,
            plan->device->name);
}
