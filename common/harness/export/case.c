/* An export's case.h: the device and the plan as C initialisers, in the types that
 * templates/export_case.h declares. */
#include "harness/export/export.h"

#include "support/record.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>

static_assert(PB_MAX_BUFFERS == 8 && PB_MAX_LAUNCHES == 8 && PB_MAX_ARGUMENTS == 16,
              "templates/export_case.h sizes its arrays to hold any plan");

enum { BYTES_ON_A_LINE = 12 };

/* Question marks are escaped since two of them can start a trigraph. */
static void write_string(FILE *out, const char *before, const char *text, const char *after) {
    fprintf(out, "%s\"", before);
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++)
        if (!isprint(*letter))
            fprintf(out, "\\%03o", *letter);
        else
            fprintf(out, "%s%c", strchr("\"\\?", *letter) ? "\\" : "", *letter);
    fprintf(out, "\"%s", after);
}

bool pb_OpenCaseHeader(FILE *out, const pb_Run *run, pb_Error *error) {
    if (!pb_WriteSource(out, "export_case.h", nullptr, error))
        return false;
    char title[512], time[32] = "none, as it mismatched";
    pb_Print(title, "%s %s, %s", pb_benchmark.name, run->version->name, run->problem.summary);
    if (pb_Field(run->record, "kernel_ms"))
        pb_Print(time, "%.6f ms", pb_NumberField(run->record, "kernel_ms.median"));

    write_string(out, "\n#define TITLE ", title, "\n");
    write_string(out, "#define EXPORTED_TIME ", time, "\n");
    write_string(out, "#define PLATFORM ", run->device.platform, "\n");
    write_string(out, "#define DEVICE_NAME ", run->device.name, "\n");
    fprintf(out, "#define DEVICE_NUMBER %d\n", run->device.index);
    fprintf(out, "#define DEVICE_CLOCK %d /* Or else times come from the host's clock. */\n",
            pb_UsesDeviceClock(run->clock));
    fprintf(out, "#define ZERO_COPY %d /* Whether buffers live in the host's memory. */\n",
            run->device.shares_memory);
    fprintf(out, "#define POISON %#x\n\nstatic const Band bands[] = {\n", PB_EXPORT_POISON);
    return true;
}

void pb_CloseCaseHeader(FILE *out) {
    fputs("};\n", out);
}

static void write_buffer(FILE *out, const pb_Memory *memory, const pb_Saved *saved) {
    static const char *const roles[] = {[PB_INPUT] = "INPUT",
                                        [PB_OUTPUT] = "OUTPUT",
                                        [PB_SCRATCH] = "SCRATCH",
                                        [PB_COUNTER] = "COUNTER"};
    const pb_Buffer *buffer = memory->buffer;
    write_string(out, "            {", buffer->name, ", ");
    fprintf(out, "%s, .size = %" PRIu64, roles[buffer->role], buffer->size);
    if (memory->guard)
        fprintf(out, ", .guard = %zu", memory->guard);
    if (saved->file[0])
        write_string(out, ", .file = ", saved->file, "");
    if (saved->offset)
        fprintf(out, ", .offset = %" PRIu64, saved->offset);
    if (buffer->width)
        fprintf(out, ",\n             .width = %zu, .height = %zu, .format = {%#x, %#x}",
                buffer->width, buffer->height, buffer->format.image_channel_order,
                buffer->format.image_channel_data_type);
    fputs("},\n", out);
}

static void write_argument(FILE *out, const pb_Argument *argument) {
    if (argument->kind != PB_STRUCT_ARGUMENT) {
        fprintf(out, "%s(%d)", argument->kind == PB_INT_ARGUMENT ? "INT" : "BUFFER",
                argument->value);
        return;
    }
    fprintf(out, "BYTES(%zu", argument->bytes.size);
    for (size_t index = 0; index < argument->bytes.size; index++)
        fprintf(out, ",%s 0x%02x", index % BYTES_ON_A_LINE ? "" : "\n                ",
                ((const unsigned char *)argument->bytes.data)[index]);
    fputc(')', out);
}

static void write_range(FILE *out, const char *name, const size_t *sizes, cl_uint dimensions) {
    fprintf(out, ", .%s = {", name);
    for (cl_uint axis = 0; axis < dimensions; axis++)
        fprintf(out, "%s%zu", axis ? ", " : "", sizes[axis]);
    fputc('}', out);
}

static void write_launch(FILE *out, const pb_Launch *launch, const pb_Dispatch *dispatch) {
    write_string(out, "            {", launch->kernel, ", ");
    fprintf(out, ".dimensions = %u", dispatch->dimensions);
    write_range(out, "global", dispatch->global, dispatch->dimensions);
    if (dispatch->local[0])
        write_range(out, "local", dispatch->local, dispatch->dimensions);
    fputs(",\n             .arguments = {", out);
    for (int place = 0; place < PB_MAX_ARGUMENTS && launch->arguments[place].kind; place++) {
        fputs(place ? ", " : "", out);
        write_argument(out, &launch->arguments[place]);
    }
    fputs("}},\n", out);
}

void pb_WriteBand(FILE *out, const pb_Run *run, const char *options, const pb_Saved *saved,
                  const char *fault) {
    const pb_Plan *plan = &run->plan;
    fprintf(out, "    {\n        /* Rows %d to %d. */\n", plan->band.first,
            plan->band.first + plan->band.rows - 1);
    write_string(out, "        .options = ", options, ",\n");
    if (fault)
        write_string(out, "        .fault = ", fault, ",\n");
    fprintf(out, "        .buffer_count = %d,\n        .buffers = {\n", plan->buffer_count);
    for (int index = 0; index < plan->buffer_count; index++)
        write_buffer(out, &run->execution.memories[index], &saved[index]);
    fprintf(out, "        },\n        .launch_count = %d,\n        .launches = {\n",
            plan->launch_count);
    for (int index = 0; index < plan->launch_count; index++)
        write_launch(out, &plan->launches[index], &run->execution.dispatches[index]);
    fputs("        },\n    },\n", out);
}
