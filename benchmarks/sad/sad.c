/* The benchmark as the harness sees it: its versions, its options and the size of its work. */
#include "sad.h"

#include <limits.h>

enum { DEFAULT_RANGE = 16, MAX_DEPTH = 16 };

static bool read_options(pb_Problem *problem, sad_Problem *sad, pb_Error *error) {
    int mode = SAD_TABLE;
    sad->range = DEFAULT_RANGE;
    sad->depth = CHAR_BIT;
    if (!pb_NamedOption(problem, "mode", "table vectors", &mode, error) ||
        !pb_IntegerOption(problem, "range", 1, SAD_MAX_RANGE, &sad->range, error))
        return false;
    if (problem->random.width &&
        !pb_IntegerOption(problem, "depth", 1, MAX_DEPTH, &sad->depth, error))
        return false;
    if (mode == SAD_TABLE && sad->depth > CHAR_BIT)
        return pb_Fail(error, PB_BAD_USAGE,
                       "pixels of --depth %d could overflow a table's 16-bit costs; use a depth of "
                       "8 at most, or --mode vectors",
                       sad->depth);
    sad->mode = mode;
    sad->span = 2 * sad->range + 1;
    sad->positions = sad->span * sad->span;
    return true;
}

static void describe(pb_Problem *problem, const sad_Problem *sad) {
    double pixels = (double)sad->width * sad->height;
    problem->rows = sad->rows;
    problem->output_size = sad_result_size(sad, sad->rows, (pb_Layout){});
    problem->work = (pb_Work){
        .pixels = (double)sad->given_width * sad->given_height,
        .bytes_read = 2 * (double)sad_picture_size(sad),
        .bytes_written = (double)problem->output_size,
        .absolute_differences = pixels * sad->positions,
    };
    const char *mode = sad->mode == SAD_TABLE ? "table" : "vectors";
    const char *depth = sad->fits_bytes ? "" : ", deep pixels";
    snprintf(problem->summary, sizeof problem->summary, "%dx%d, range %d, %s%s", sad->given_width,
             sad->given_height, sad->range, mode, depth);
    snprintf(problem->family, sizeof problem->family, "%s, range %d%s, %s", mode, sad->range, depth,
             sad->columns * sad->rows < 1024 ? "small" : "large");
}

static bool load(pb_Problem *problem, pb_Error *error) {
    sad_Problem *sad = problem->data = pb_Allocate(problem, sizeof *sad, error);
    if (!sad || !read_options(problem, sad, error) || !sad_measure_frames(problem, error))
        return false;
    sad->columns = PB_DIVIDE_UP(sad->given_width, SAD_SIDE);
    sad->rows = PB_DIVIDE_UP(sad->given_height, SAD_SIDE);
    sad->width = sad->columns * SAD_SIDE;
    sad->height = sad->rows * SAD_SIDE;
    sad->reference = pb_Allocate(problem, sad_picture_size(sad), error);
    sad->frame = sad->reference ? pb_Allocate(problem, sad_picture_size(sad), error) : nullptr;
    if (!sad->frame)
        return false;
    sad->fits_bytes = sad_fits_bytes(problem);
    describe(problem, sad);
    return true;
}

static const pb_Version versions[] = {
    {"base", "Plain C on one thread", .compute = sad_base},
    {"cpu", "Vectorised C on all cores", .compute = sad_cpu},
    {"opencl_base", "Parboil's three kernels, 4x4 blocks first", .plan = sad_opencl_base},
    {"opencl_base_tex", "The same, reading the reference as an image", .plan = sad_opencl_base_tex},
    {"opencl_tuned", "One fused kernel, shaped for a CPU or a GPU", .plan = sad_opencl_tuned,
     .in_bands = true},
};

static const pb_Option options[] = {
    {"mode", "table (default): every cost; vectors: each block's best offset", "table vectors"},
    {"range", "1 to 64 (default 16): the largest offset along each axis", "1 2 3 7 8 9 16 17 32"},
    {"depth", "1 to 16 (default 8): bits in a random: dataset's pixels", "1 8 8 8 10 16"},
};

const pb_Benchmark pb_benchmark = {
    .name = "sad",
    .inputs = "reference.bin frame.bin",
    .versions = versions,
    .version_count = PB_COUNT(versions),
    .options = options,
    .option_count = PB_COUNT(options),
    .trial_width = 100,
    .trial_height = 70,
    .load = load,
    .fill = sad_fill_frames,
    .verify = sad_verify,
    .write = sad_write,
};
