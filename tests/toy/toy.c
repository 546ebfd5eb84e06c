/* A benchmark for the tests of `tune` and `export`: out = 3 * in + 7, in two launches, with a
 * scratch buffer, a struct argument and padded rows. Its options say which settings are fast. */
#include <parboil/benchmark.h>
#include <stdlib.h>

enum { SCALE = 3, OFFSET = 7, PADDING = 5, SMALL_SIDE = 16, DELAY_STEP = 400 };
enum { NO_FAULT, CRASH, HANG, WRONG, WRONG_WHEN_LARGE };

typedef struct {
    cl_uint scale, offset, delay, fault;
} Recipe;

typedef struct {
    int width, fastest, faults;
    uint32_t *input;
} Toy;

static bool load(pb_Problem *problem, pb_Error *error) {
    Toy *toy = problem->data = pb_Allocate(problem, sizeof *toy, error);
    if (!toy)
        return false;
    toy->fastest = 2;
    toy->width = problem->random.width;
    problem->rows = problem->random.height;
    problem->output_size = sizeof *toy->input * toy->width * problem->rows;
    problem->work = (pb_Work){.pixels = (double)toy->width * problem->rows,
                              .bytes_written = (double)problem->output_size};
    snprintf(problem->summary, sizeof problem->summary, "%dx%d", toy->width, problem->rows);
    toy->input = pb_Allocate(problem, problem->output_size, error);
    return toy->input && pb_IntegerOption(problem, "fastest", 1, 5, &toy->fastest, error) &&
           pb_NamedOption(problem, "faults", "none offered builtin", &toy->faults, error);
}

static bool fill(pb_Problem *problem, pb_Error *) {
    Toy *toy = problem->data;
    for (int index = 0; index < toy->width * problem->rows; index++)
        toy->input[index] = (uint32_t)pb_Random(problem->random.seed, index);
    return true;
}

/* A fault is faster than any right answer. `level` exists only where there is none. */
static Recipe choose_recipe(const pb_Problem *problem, pb_Plan *plan) {
    const Toy *toy = problem->data;
    Recipe recipe = {SCALE, OFFSET, 0, NO_FAULT};
    if (toy->faults)
        recipe.fault = pb_NamedSetting(plan, "fault", "none crash hang wrong wrong_when_large",
                                       toy->faults == 1 ? NO_FAULT : WRONG);
    if (recipe.fault == NO_FAULT) {
        int distance = abs(pb_IntegerSetting(plan, "level", "1 2 3 4 5", 2) - toy->fastest);
        recipe.delay = DELAY_STEP << 2 * PB_MIN(distance, 2);
    }
    if (recipe.fault == WRONG_WHEN_LARGE)
        recipe.fault = problem->rows > SMALL_SIDE ? WRONG : NO_FAULT;
    return recipe;
}

static void plan_toy(const pb_Problem *problem, pb_Plan *plan) {
    static Recipe recipe;
    const Toy *toy = problem->data;
    size_t width = toy->width, rows = plan->band.rows, word = sizeof *toy->input;
    recipe = choose_recipe(problem, plan);
    plan->source = "toy.cl";
    plan->layout.pitch = width + PADDING;
    pb_Define(plan, "PADDING", PADDING);
    pb_Define(plan, "IS_FIRST_BAND", plan->band.first == 0);

    pb_Argument by_value = pb_Struct(&recipe, sizeof recipe);
    pb_Argument input =
        pb_AddInput(plan, "input", toy->input + plan->band.first * width, rows * width * word);
    pb_Argument scaled =
        pb_AddBuffer(plan, (pb_Buffer){"scaled", PB_SCRATCH, .size = rows * width * word});
    pb_Argument output = pb_AddOutput(plan, "output", rows * plan->layout.pitch * word);
    pb_AddLaunch(plan,
                 (pb_Launch){"scale",
                             {width, rows},
                             {1, 1},
                             .arguments = {input, scaled, by_value, pb_Int(plan->band.first)}});
    pb_AddLaunch(
        plan, (pb_Launch){"add", {width, rows}, {1, 1}, .arguments = {scaled, output, by_value}});
}

static bool verify(const pb_Problem *problem, const pb_Result *result, pb_Error *error) {
    const Toy *toy = problem->data;
    const uint32_t *found = result->data;
    for (int y = 0; y < result->band.rows; y++)
        for (int x = 0; x < toy->width; x++)
            if (found[y * result->layout.pitch + x] !=
                SCALE * toy->input[(result->band.first + y) * toy->width + x] + OFFSET)
                return pb_Fail(error, PB_MISMATCH, "wrong at x %d, y %d", x,
                               result->band.first + y);
    return true;
}

static const pb_Version versions[] = {
    {"opencl_tuned", "Scales, and then adds", .plan = plan_toy, .in_bands = true},
};

static const pb_Option options[] = {
    {"fastest", "1 to 5 (default 2, the built-in one): the level that is fastest", "2"},
    {"faults", "none (default), offered as a setting, or builtin too", "none"},
};

const pb_Benchmark pb_benchmark = {
    .name = "toy",
    .inputs = "",
    .versions = versions,
    .version_count = PB_COUNT(versions),
    .options = options,
    .option_count = PB_COUNT(options),
    .trial_width = SMALL_SIDE,
    .trial_height = SMALL_SIDE,
    .load = load,
    .fill = fill,
    .verify = verify,
};
