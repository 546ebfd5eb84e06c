/* Running an OpenCL version: its plan, fitted to the device and executed band by band. */
#include "harness/run.h"

#include "harness/describe.h"
#include "harness/oclgrind.h"
#include "harness/settings.h"
#include "opencl/devices.h"
#include "opencl/limits.h"
#include "support/record.h"
#include "support/text.h"

#include <stdlib.h>

static const double SUSPECT_SHARE = 1.1;

static pb_Origin origin_of(const pb_Request *request) {
    return request->kernel    ? PB_USER_SOURCE
           : request->binary  ? PB_USER_BINARY
           : request->builtin ? PB_BUILT_IN
                              : PB_SHIPPED;
}

static bool choose(pb_Run *run, pb_Error *error) {
    const struct pb_Parameters *parameters = run->request->parameters;
    if (!pb_ChooseDevice(parameters->platform, parameters->device, &run->device, error))
        return false;
    if (run->version->in_bands) /* So that its kernels can index with an int. */
        run->device.max_buffer = PB_MIN(run->device.max_buffer, INT32_MAX);
    json_object_set_new(run->record, "device", pb_DescribeDevice(&run->device));
    return true;
}

static bool plan_band(pb_Run *run, pb_Band band, pb_Error *error) {
    const pb_Request *request = run->request;
    pb_Plan *plan = &run->plan;
    *plan = (pb_Plan){.device = &run->device,
                      .band = band,
                      .wanted_settings =
                          run->tuned_settings ? run->tuned_settings : pb_GivenSettings(request)};
    run->version->plan(&run->problem, plan);
    if (request->build_options)
        pb_AddBuildOption(plan, "%s", request->build_options);
    if (plan->error.status != PB_DONE)
        return pb_Fail(error, plan->error.status, "%s", plan->error.message);

    /* Bands can be any size, so they leave half of the host's memory to others. */
    uint64_t host_memory = run->loader.spare_memory / (run->version->in_bands ? 2 : 1);
    return pb_CheckSettingsUsed(plan, error) &&
           pb_CheckBuffersFit(plan, (size_t)request->guard, host_memory, error);
}

/* A band in the middle needs the most input around it. */
static bool plan_middle(pb_Run *run, int rows, pb_Error *error) {
    return plan_band(run, (pb_Band){(run->problem.rows - rows) / 2, rows}, error);
}

/* Chooses the fewest bands that fit, all of about one height. */
static bool fit_bands(pb_Run *run, pb_Error *error) {
    int rows = run->problem.rows, most = rows;
    if (run->request->band_rows && run->version->in_bands)
        most = (int)PB_MIN(run->request->band_rows, rows);
    run->band_rows = most;
    if (plan_middle(run, most, error))
        return true;
    if (error->status != PB_SKIPPED || !run->version->in_bands || !plan_middle(run, 1, error))
        return false;
    int fits = 1;
    for (int too_many = most; fits + 1 < too_many;) {
        int middle = fits + (too_many - fits) / 2;
        if (plan_middle(run, middle, error))
            fits = middle;
        else
            too_many = middle;
    }
    run->band_rows = PB_DIVIDE_UP(rows, PB_DIVIDE_UP(rows, fits));
    return plan_middle(run, run->band_rows, error);
}

static bool plan(pb_Run *run, pb_Error *error) {
    free(run->tuned_settings);
    run->tuned_settings = pb_LoadTunedSettings(run->request, run->record);
    bool planned = fit_bands(run, error);
    if (!planned && run->tuned_settings) { /* They were tuned on another size. */
        free(run->tuned_settings);
        run->tuned_settings = nullptr;
        planned = fit_bands(run, error);
    }
    pb_RecordPlan(run);
    return planned;
}

static bool open_queue(pb_Run *run, pb_Error *error) {
    pb_Queue *queue = run->queue;
    if (!pb_PrepareOclgrind(&run->plan, queue, error) || !pb_OpenQueue(queue, &run->device, error))
        return false;
    queue->clock = (pb_Clock){.choice = (pb_ClockChoice)run->request->clock};
    queue->use_cache = !run->request->no_cache;
    queue->trace = run->trace;
    run->clock = &queue->clock;
    return true;
}

static bool build(pb_Run *run, pb_Error *error) {
    const pb_Request *request = run->request;
    const pb_Plan *plan = &run->plan;
    pb_Origin origin = origin_of(request);
    bool compiles = true;
    if (plan->probe && origin <= PB_USER_SOURCE &&
        !pb_TryCompiling(run->queue, plan->probe, &compiles, error))
        return false;
    if (!compiles)
        return pb_Fail(error, PB_SKIPPED, "\"%s\" does not compile %s", run->device.name,
                       plan->probed);

    char kernels[1024] = "";
    for (int index = 0; index < plan->launch_count; index++)
        pb_Append(kernels, "%s%s", index ? ";" : "", plan->launches[index].kernel);
    const char *const names[] = {plan->source, request->kernel, request->binary, kernels};
    bool built =
        pb_BuildProgram(run->queue, origin, names[origin], plan->options, &run->program, error);
    if (!pb_Field(run->record, "launches"))
        pb_RecordProgram(run->record, origin, names[origin], built ? &run->program : nullptr);
    return built;
}

static bool create_kernels(pb_Run *run, pb_Error *error) {
    bool exact = pb_BringsKernels(run->request);
    return build(run, error) && pb_CreateKernels(&run->execution, run->queue, &run->plan,
                                                 run->program.handle, exact, error);
}

static void close_band(pb_Run *run) {
    pb_ReleaseExecution(&run->execution);
}

/* Makes the device that plans see smaller, by what a built kernel has shown. False if it cannot. */
static bool lower_limits(pb_Run *run) {
    const pb_Execution *misfit = &run->execution;
    pb_Device *device = &run->device;
    if (misfit->group_limit && misfit->group_limit < device->max_group) {
        device->max_group = misfit->group_limit;
        return true;
    }
    if (misfit->local_memory && device->local_memory) {
        device->local_memory = device->local_memory * 3 / 4;
        return true;
    }
    return false;
}

/* Only a built kernel knows what it needs, so planning may have to start again. */
static bool prepare(pb_Run *run, pb_Error *error) {
    if (run->problem.has_nan && !run->device.has_nan)
        return pb_Fail(error, PB_SKIPPED, "the input holds NaN or infinity, which \"%s\" lacks",
                       run->device.name);
    if (!open_queue(run, error))
        return false;
    for (pb_Error refusal;;) {
        bool created = create_kernels(run, error);
        bool again = !created && !pb_BringsKernels(run->request) && lower_limits(run);
        if (created)
            pb_RecordLaunches(run->record, &run->execution);
        close_band(run);
        if (!again)
            return created;
        if (!plan(run, &refusal)) /* The misfit is the cause to report. */
            return false;
    }
}

static bool open_band(pb_Run *run, pb_Band band, pb_Error *error) {
    return plan_band(run, band, error) && create_kernels(run, error) &&
           pb_CreateBuffers(&run->execution, (size_t)run->request->guard, error);
}

static bool pass(pb_Run *run, pb_Pass *times, pb_Error *error) {
    return pb_RunPass(&run->execution, (int)PB_MAX(run->request->burst, 1), times, error);
}

static bool last_pass(pb_Run *run, pb_Pass *times, pb_Result *result, pb_Error *error) {
    if (!pb_BeginLastPass(&run->execution, error) || !pb_Evict(&run->evictor, error) ||
        !pass(run, times, error) || !pb_HeedOclgrind(error) ||
        !pb_EndLastPass(&run->execution, &result->data, error))
        return false;
    result->layout = run->plan.layout;
    run->copy_ms += run->execution.copy_ms;
    return true;
}

/* Limits come last, when the buffers are gone and the result is known to be right. */
static bool finish(pb_Run *run, pb_Error *error) {
    const pb_Request *request = run->request;
    pb_RecordKernelTimes(run);
    if (request->samples == 1 || request->no_limit)
        return true;
    bool may_build = origin_of(request) <= PB_USER_SOURCE;
    pb_Meter meter = {run->queue, .measuring = may_build ? PB_MEASURE_MISSING : PB_MEASURE_NOTHING};
    pb_Limit limit;
    run->queue->trace = nullptr;
    bool found = pb_FindLimit(&meter, &run->problem.work, request->cold, &limit, error);

    /* A cached limit that the case beats may have been measured on a busy machine. */
    double median = pb_SummarisePasses(&run->samples, run->clock).median;
    if (found && may_build && !meter.measured && limit.total_ms > SUSPECT_SHARE * median) {
        meter = (pb_Meter){run->queue, .measuring = PB_MEASURE_BETTER};
        found = pb_FindLimit(&meter, &run->problem.work, request->cold, &limit, error);
    }
    if (!found)
        return error->status == PB_SKIPPED;
    pb_RecordLimit(run->record, &limit, !meter.measured);
    return true;
}

const pb_Engine pb_device_engine = {choose, plan,      prepare,    open_band,
                                    pass,   last_pass, close_band, finish};
