/* Running a host version: one band, timed by the host's clock. */
#include "harness/run.h"

#include "harness/settings.h"
#include "support/text.h"
#include "support/trace.h"

#include <parboil/embedded.h>

static bool choose(pb_Run *run, pb_Error *error) {
    static const pb_Clock host_clock = {.choice = PB_HOST_CLOCK};
    const pb_Request *request = run->request;
    run->clock = &host_clock;
    json_object_set_new(run->record, "device",
                        json_pack("{ss ss sn ss}", "name", "host", "driver", pb_build_compiler,
                                  "index", "type", "host"));
    if (pb_BringsKernels(request) || pb_GivenSettings(request))
        return pb_Fail(error, PB_BAD_USAGE, "%s runs on the host, so it has no kernels or settings",
                       run->version->name);
    return true;
}

static bool plan(pb_Run *run, pb_Error *error) {
    static const pb_Buffer output = {.name = "output", .role = PB_OUTPUT};
    size_t guard = PB_ROUND_UP((size_t)run->request->guard, 64);
    uint64_t size = run->problem.output_size + 2 * guard;
    run->band_rows = run->problem.rows;
    run->host_output =
        (pb_Memory){&output, guard, size, .host = pb_Allocate(&run->problem, size, error)};
    return run->host_output.host != nullptr;
}

static bool pass(pb_Run *run, pb_Pass *times, pb_Error *error) {
    long long burst = PB_MAX(run->request->burst, 1);
    double start = pb_Now();
    for (long long round = 0; round < burst; round++)
        if (!run->version->compute(&run->problem, run->host_output.host + run->host_output.guard,
                                   error))
            return false;
    double end = pb_Now();
    *times = (pb_Pass){.host_ms = (end - start) * 1e3 / (double)burst};
    pb_Trace(run->trace, PB_HOST_TRACK, run->version->name, start, end);
    return true;
}

static bool last_pass(pb_Run *run, pb_Pass *times, pb_Result *result, pb_Error *error) {
    pb_ResetMemory(&run->host_output);
    result->data = run->host_output.host + run->host_output.guard;
    return pb_Evict(&run->evictor, error) && pass(run, times, error) &&
           pb_CheckGuards(&run->host_output, error);
}

const pb_Engine pb_host_engine = {
    .choose = choose, .plan = plan, .pass = pass, .last_pass = last_pass};
