/* The parts of a record that say how long it took. */
#include "harness/describe.h"

#include "support/record.h"

enum { MOST_KEPT_SAMPLES = 200 };

/* JSON has no infinity, so json_real gives null for a rate over no time, and "o?" makes it null. */
void pb_RecordLimit(json_t *record, const pb_Limit *limit, bool cached) {
    json_object_update_new(
        record,
        json_pack(
            "{sf s{sf sf sf so? so?}}", "limit_ms", limit->total_ms, "limit", "launch_ms",
            limit->launch_ms, "memory_ms", limit->memory_ms, "arithmetic_ms", limit->arithmetic_ms,
            "gb_per_s", json_real(pb_NumberField(record, "work.bytes") / limit->memory_ms / 1e6),
            "gop_per_s",
            json_real(pb_NumberField(record, "work.operations") / limit->arithmetic_ms / 1e6)));
    json_object_set_new(pb_Field(record, "cached"), "limits", json_boolean(cached));
}

void pb_RecordKernelTimes(const pb_Run *run) {
    bool believed = run->clock->choice == PB_DEVICE_CLOCK || !run->clock->fault;
    json_t *kernels = json_array();
    for (int index = 0; index < run->plan.launch_count; index++)
        json_array_append_new(
            kernels,
            json_pack("{ss so?}", "name", run->plan.launches[index].kernel, "median_ms",
                      believed ? json_real(pb_KernelMedian(&run->samples, index)) : nullptr));
    json_object_set_new(run->record, "kernels", kernels);
}

static json_t *describe_samples(const pb_Run *run) {
    const pb_Samples *samples = &run->samples;
    size_t kept = PB_MIN(samples->count, MOST_KEPT_SAMPLES);
    json_t *times = json_array();
    for (size_t index = 0; index < kept; index++)
        json_array_append_new(
            times,
            json_real(pb_PassTime(run->clock, &samples->passes[index * samples->count / kept])));
    return times;
}

/* A host version's pass counts as Compute, as it does in Parboil. */
static json_t *describe_timers(const pb_Run *run, double pass_seconds) {
    const struct pb_Timer *timers = run->timers.timers;
    bool on_device = run->version->plan;
    return json_pack("{sf sf sf sf sf sf}", "io", pb_GetElapsedTime(&timers[pb_TimerID_IO]),
                     "kernel", on_device ? pass_seconds : 0, "copy", run->copy_ms / 1e3, "driver",
                     on_device ? pb_GetElapsedTime(&timers[pb_TimerID_DRIVER]) : 0, "compute",
                     pb_GetElapsedTime(&timers[pb_TimerID_COMPUTE]) +
                         (on_device ? 0 : pass_seconds),
                     "wall", pb_Now() - run->timers.wall_begin);
}

void pb_RecordSuccess(const pb_Run *run) {
    pb_Summary pass = pb_SummarisePasses(&run->samples, run->clock);
    pb_Summary waited = pb_SummarisePasses(&run->samples, &(pb_Clock){.choice = PB_HOST_CLOCK});
    bool by_device = pb_UsesDeviceClock(run->clock);
    json_object_update_new(
        run->record,
        json_pack("{ss sn si s{sf sf sf sf} so sI sf ss ss? so}", "status",
                  run->request->no_check ? "unchecked" : "pass", "reason", "exit_status", PB_DONE,
                  "kernel_ms", "median", pass.median, "min", pass.min, "ci_low", pass.ci_low,
                  "ci_high", pass.ci_high, "samples_ms", describe_samples(run), "sample_count",
                  (json_int_t)run->samples.count, "total_ms", run->copy_ms + waited.median, "clock",
                  by_device ? "device" : "host", "clock_note", run->clock->fault, "timers",
                  describe_timers(run, pass.median / 1e3)));
}
