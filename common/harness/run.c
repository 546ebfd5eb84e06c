/* The one main loop: load, plan, build, and for each band sample, verify and write. */
#include "harness/run.h"

#include "harness/describe.h"
#include "support/record.h"
#include "support/trace.h"

#include <stdlib.h>
#include <string.h>

#define PLANNED "--plan-only"

static const double BUDGET_SECONDS = 1;

static bool open_destination(const pb_Run *run, const char *path, pb_Draft *draft,
                             pb_Error *error) {
    const pb_Request *request = run->request;
    if (path && (pb_IsLoadedFrom(&run->problem, path) || pb_IsSameFile(path, request->kernel) ||
                 pb_IsSameFile(path, request->binary)))
        return pb_Fail(error, PB_BAD_USAGE,
                       "%s is one of this case's own files; write to another path", path);
    return !path || pb_OpenDraft(path, draft, error);
}

static bool load(pb_Run *run, pb_Error *error) {
    const pb_Request *request = run->request;
    pb_SwitchToTimer(&run->timers, pb_TimerID_IO);
    if (!pb_LoadProblem(request, &run->loader, &run->problem, error))
        return false;
    pb_RecordProblem(run->record, &run->problem);
    if (pb_IsSameFile(request->parameters->outFile, request->trace))
        return pb_Fail(error, PB_BAD_USAGE, "-o and --trace both name %s; give each its own file",
                       request->trace);
    return open_destination(run, request->parameters->outFile, &run->output, error) &&
           open_destination(run, request->trace, &run->trace_file, error);
}

bool pb_OpenRun(pb_Run *run, const pb_Request *request, pb_Queue *queue, pb_Listener listener,
                pb_Error *error) {
    *run = (pb_Run){.request = request,
                    .queue = queue,
                    .record = pb_RecordRequest(request),
                    .trace = request->trace ? pb_NewTrace() : nullptr};
    pb_InitializeTimerSet(&run->timers);
    if (!(run->version = pb_FindVersion(pb_TextField(run->record, "version"), error)) ||
        !load(run, error))
        return false;

    pb_SwitchToTimer(&run->timers, pb_TimerID_DRIVER);
    run->engine = run->version->plan ? &pb_device_engine : &pb_host_engine;
    if (!run->engine->choose(run, error))
        return false;
    if (listener.hear)
        listener.hear(run->record, listener.context);
    if (!run->engine->plan(run, error))
        return false;
    if (request->plan_only)
        return pb_Fail(error, PB_SKIPPED, PLANNED);

    pb_SwitchToTimer(&run->timers, pb_TimerID_COMPUTE);
    if (pb_benchmark.fill && !pb_benchmark.fill(&run->problem, error))
        return false;
    pb_SwitchToTimer(&run->timers, pb_TimerID_DRIVER);
    return !run->engine->prepare || run->engine->prepare(run, error);
}

bool pb_IsPlanned(const json_t *record) {
    return strcmp(pb_TextField(record, "reason"), PLANNED) == 0;
}

static bool sample(void *subject, pb_Pass *pass, pb_Error *error) {
    pb_Run *run = subject;
    return pb_Evict(&run->evictor, error) && run->engine->pass(run, pass, error);
}

static void add_band(pb_Samples *sums, pb_Samples *band) {
    if (!sums->passes) {
        *sums = *band;
        *band = (pb_Samples){};
    }
    for (size_t index = 0; index < band->count; index++) {
        sums->passes[index].host_ms += band->passes[index].host_ms;
        sums->passes[index].device_ms += band->passes[index].device_ms;
        for (int launch = 0; launch < PB_MAX_LAUNCHES; launch++)
            sums->passes[index].kernel_ms[launch] += band->passes[index].kernel_ms[launch];
    }
}

/* The first band decides how many samples there are, and the others take as many. */
static bool measure_band(pb_Run *run, pb_Result *result, pb_Error *error) {
    pb_Sampler sampler = {
        sample,
        run,
        run->clock,
        .wanted = run->samples.count ? run->samples.count : (size_t)run->request->samples,
        .budget = BUDGET_SECONDS * run->band_rows / run->problem.rows,
    };
    pb_Samples samples;
    bool measured = pb_TakeSamples(&sampler, &samples, error) &&
                    run->engine->last_pass(run, &samples.passes[samples.count++], result, error);
    if (measured)
        add_band(&run->samples, &samples);
    free(samples.passes);
    return measured;
}

static bool run_band(pb_Run *run, pb_Band band, pb_Error *error) {
    pb_Result result = {.band = band};
    pb_SwitchToTimer(&run->timers, pb_TimerID_DRIVER);
    if (run->engine->open_band && !run->engine->open_band(run, band, error))
        return false;
    pb_SwitchToTimer(&run->timers, pb_TimerID_NONE);
    if (!measure_band(run, &result, error))
        return false;

    if (!run->request->no_check) {
        double start = pb_Now();
        if (!pb_benchmark.verify(&run->problem, &result, error))
            return false;
        pb_Trace(run->trace, PB_HOST_TRACK, "verify", start, pb_Now());
    }
    pb_SwitchToTimer(&run->timers, pb_TimerID_IO);
    if (run->output.stream)
        pb_benchmark.write(&run->problem, &result, run->output.stream);
    pb_SwitchToTimer(&run->timers, pb_TimerID_NONE);
    return true;
}

bool pb_MeasureRun(pb_Run *run, pb_Error *error) {
    if (run->request->cold &&
        !pb_CreateEvictor(&run->evictor, run->version->plan ? run->queue : nullptr, error))
        return false;
    for (int first = 0; first < run->problem.rows; first += run->band_rows) {
        bool passed = run_band(
            run, (pb_Band){first, PB_MIN(run->band_rows, run->problem.rows - first)}, error);
        if (run->engine->close_band)
            run->engine->close_band(run);
        if (!passed)
            return false;
    }
    if (run->engine->finish && !run->engine->finish(run, error))
        return false;
    pb_SwitchToTimer(&run->timers, pb_TimerID_IO);
    if (run->output.stream && !pb_CommitDraft(&run->output, error))
        return false;
    pb_RecordSuccess(run);
    return true;
}

json_t *pb_CloseRun(pb_Run *run, const pb_Error *failure) {
    pb_Error trace_error;
    if (run->trace_file.stream) {
        pb_WriteTrace(run->trace, run->trace_file.stream);
        if (!pb_CommitDraft(&run->trace_file, &trace_error) && !failure)
            failure = &trace_error;
    }
    if (failure)
        pb_FailRecord(run->record, failure);

    pb_ReleaseEvictor(&run->evictor);
    pb_DiscardDraft(&run->output);
    pb_ReleaseProblem(&run->problem);
    pb_DestroyTimerSet(&run->timers);
    run->queue->trace = nullptr;
    json_decref(run->trace);
    free(run->samples.passes);
    free(run->tuned_settings);
    return run->record;
}

json_t *pb_RunCase(const pb_Request *request, pb_Queue *queue, pb_Listener listener) {
    pb_Run run;
    pb_Error error;
    bool passed = pb_OpenRun(&run, request, queue, listener, &error) && pb_MeasureRun(&run, &error);
    return pb_CloseRun(&run, passed ? nullptr : &error);
}
