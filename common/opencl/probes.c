#include "opencl/probes.h"

#include "opencl/execution.h"
#include "opencl/program.h"
#include "opencl/sampling.h"
#include "support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GPU_GROUP = 256, GPU_ITEMS_PER_UNIT = 2048, CPU_ITEMS_PER_UNIT = 32 };
enum { STEPS = 32, MOST_ROUNDS = 1 << 15 }; /* Sums of chains stay exact in a float. */
static const double BUDGET_SECONDS = 0.15, LONG_ENOUGH_MS = 4;

/* A probe's plan, and what its output must be. */
typedef struct Trial {
    pb_Plan plan;
    int lanes;
    bool (*is_right)(const struct Trial *trial, const uint32_t *output,
                     size_t words); /* Or null. */
    uint32_t even_word, odd_word;
} Trial;

static bool holds_places(const Trial *trial, const uint32_t *output, size_t words) {
    uint32_t wrong = 0;
    for (size_t place = 0; place < words / trial->lanes; place++)
        for (int lane = 0; lane < trial->lanes; lane++)
            wrong |= *output++ ^ (uint32_t)place;
    return !wrong;
}

static bool holds_input(const Trial *trial, const uint32_t *output, size_t words) {
    return memcmp(output, trial->plan.buffers[1].data, words * sizeof *output) == 0;
}

static bool holds_words(const Trial *trial, const uint32_t *output, size_t words) {
    for (size_t index = 0; index < words; index++)
        if (output[index] != (index % 2 ? trial->odd_word : trial->even_word))
            return false;
    return true;
}

static bool run_pass(void *execution, pb_Pass *pass, pb_Error *error) {
    return pb_RunPass(execution, 1, pass, error);
}

static bool verify_last_pass(const Trial *trial, pb_Execution *execution, pb_Error *error) {
    const void *output;
    if (!pb_BeginLastPass(execution, error) || !run_pass(execution, &(pb_Pass){}, error) ||
        !pb_EndLastPass(execution, &output, error))
        return false;
    size_t words = trial->plan.buffers[0].size / sizeof(uint32_t);
    return !trial->is_right || trial->is_right(trial, output, words) ||
           pb_Fail(error, PB_MISMATCH, "%s gave a wrong result", trial->plan.launches[0].kernel);
}

static bool time_trial(pb_Queue *queue, const Trial *trial, double *milliseconds, pb_Error *error) {
    const pb_Plan *plan = &trial->plan;
    pb_Program program;
    pb_Execution execution = {};
    pb_Samples samples = {};
    pb_Sampler sampler = {run_pass, &execution, &queue->clock, .budget = BUDGET_SECONDS};
    bool timed = pb_BuildProgram(queue, PB_SHIPPED, plan->source, plan->options, &program, error) &&
                 pb_CreateKernels(&execution, queue, plan, program.handle, false, error) &&
                 pb_CreateBuffers(&execution, 0, error) &&
                 pb_TakeSamples(&sampler, &samples, error) &&
                 verify_last_pass(trial, &execution, error);
    if (timed)
        *milliseconds = pb_SummarisePasses(&samples, &queue->clock).median;
    free(samples.passes);
    pb_ReleaseExecution(&execution);
    return timed;
}

static Trial new_trial(const pb_Device *device, const char *source, int gpu_lanes) {
    Trial trial = {.plan = {.device = device, .source = source}, .lanes = gpu_lanes};
    if (device->type == PB_CPU)
        trial.lanes = device->float_lanes >= 16 ? 16 : device->float_lanes >= 8 ? 8 : 4;
    pb_Define(&trial.plan, "LANES", trial.lanes);
    return trial;
}

static pb_Launch new_launch(const pb_Device *device, const char *kernel, size_t items) {
    size_t group = device->type == PB_CPU ? 1 : PB_MIN(items, GPU_GROUP);
    return (pb_Launch){.kernel = kernel, .global = {items}, .local = {group}};
}

/* There are two ways for each kind of device, as the better depends on the size. Each group moves
 * at most half a grain. */
static Trial memory_trial(const pb_Device *device, pb_Probe probe, uint64_t size, const void *input,
                          bool second_way) {
    Trial trial = new_trial(device, "peak_memory.cl", 4);
    int vector = trial.lanes * (int)sizeof(uint32_t);
    int run = device->type == PB_CPU ? PB_PROBE_GRAIN / 2 / vector : second_way ? 4 : 1;
    pb_Define(&trial.plan, "RUN", run);
    pb_Define(&trial.plan, "STREAM", device->type == PB_CPU && second_way);

    uint64_t written = probe == PB_LAUNCH ? sizeof(uint32_t) : probe == PB_COPY ? size / 2 : size;
    pb_Launch launch = probe == PB_LAUNCH
                           ? new_launch(device, "peak_launch", 1)
                           : new_launch(device, probe == PB_COPY ? "peak_copy" : "peak_write",
                                        written / vector / run);
    launch.arguments[0] = pb_AddOutput(&trial.plan, "probe", written);
    if (probe == PB_COPY)
        launch.arguments[1] = pb_AddInput(&trial.plan, "probe", input, written);
    pb_AddLaunch(&trial.plan, launch);
    trial.is_right = probe == PB_LAUNCH ? nullptr : probe == PB_COPY ? holds_input : holds_places;
    return trial;
}

static bool time_memory(pb_Queue *queue, pb_Probe probe, uint64_t size, double *milliseconds,
                        pb_Error *error) {
    /* The input starts one word into the pattern, so that it differs from a poisoned output. */
    size_t input_size = sizeof(uint32_t) + (probe == PB_COPY ? size / 2 : 0);
    uint32_t *input = pb_MapMemory(input_size, error);
    if (!input)
        return false;
    pb_Poison(input, input_size);
    bool timed = true;
    *milliseconds = INFINITY;
    for (int way = 0; timed && way < (probe == PB_LAUNCH ? 1 : 2); way++) {
        Trial trial = memory_trial(&queue->device, probe, size, input + 1, way);
        double time = INFINITY;
        timed = time_trial(queue, &trial, &time, error);
        *milliseconds = fmin(*milliseconds, time);
    }
    pb_UnmapMemory(input, input_size);
    return timed;
}

static Trial arithmetic_trial(const pb_Device *device, pb_Probe probe, int rounds,
                              double *operations) {
    bool cpu = device->type == PB_CPU;
    Trial trial = new_trial(device, "peak_arithmetic.cl", 2);
    int chains = cpu ? 12 : 4;
    pb_Define(&trial.plan, "CHAINS", chains);
    pb_Define(&trial.plan, "STEPS", STEPS);
    pb_Define(&trial.plan, "PTX", device->ptx_target >= 30);

    size_t items = (size_t)device->compute_units * (cpu ? CPU_ITEMS_PER_UNIT : GPU_ITEMS_PER_UNIT);
    pb_Launch launch =
        new_launch(device, probe == PB_DIFFERENCE ? "peak_difference" : "peak_multiply_add", items);
    launch.arguments[0] = pb_AddOutput(&trial.plan, "probe", items * trial.lanes * sizeof(float));
    launch.arguments[1] = pb_Int(rounds);
    launch.arguments[2] = pb_Int(1);
    pb_AddLaunch(&trial.plan, launch);

    trial.is_right = holds_words;
    float sum = 0;
    for (int chain = 0; chain < chains; chain++) {
        sum += (float)(chain + rounds * STEPS);
        trial.even_word += (chain + rounds * STEPS) % 257;
    }
    if (probe == PB_MULTIPLY_ADD) {
        memcpy(&trial.even_word, &sum, sizeof sum);
        trial.odd_word = trial.even_word;
    }
    int per_word = probe == PB_DIFFERENCE ? 4 : 1;
    *operations = (double)items * trial.lanes * per_word * chains * STEPS * rounds;
    return trial;
}

/* The work starts small, for simulators, and grows until the launch no longer matters. */
static bool time_arithmetic(pb_Queue *queue, pb_Probe probe, double *milliseconds,
                            double *operations, pb_Error *error) {
    for (int rounds = 1;;) {
        Trial trial = arithmetic_trial(&queue->device, probe, rounds, operations);
        if (!time_trial(queue, &trial, milliseconds, error))
            return false;
        if (*milliseconds >= LONG_ENOUGH_MS / 2 || rounds == MOST_ROUNDS)
            return true;
        rounds = (int)fmin(rounds * LONG_ENOUGH_MS / fmax(*milliseconds, 1e-3), MOST_ROUNDS);
    }
}

bool pb_RunProbe(pb_Queue *queue, pb_Probe probe, uint64_t size, double launch_ms,
                 double *milliseconds, pb_Error *error) {
    double amount = probe == PB_LAUNCH ? 1 : (double)size;
    if (!(probe >= PB_MULTIPLY_ADD ? time_arithmetic(queue, probe, milliseconds, &amount, error)
                                   : time_memory(queue, probe, size, milliseconds, error)))
        return false;
    /* A small working set can vanish in the launch's own noise. */
    *milliseconds = fmax(*milliseconds - launch_ms, *milliseconds / 100) / amount;
    return true;
}
