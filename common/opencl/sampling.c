#include "opencl/sampling.h"

#include <parboil.h>
#include <stdlib.h>

/* Long enough for clocks to ramp up and for the host's idle threads to go to sleep. */
static const double WARM_UP_SECONDS = 0.03;
static const double PRECISION = 0.01;
enum { FEWEST_SAMPLES = 16, MOST_UNASKED_SAMPLES = 10000 };

pb_Summary pb_SummarisePasses(const pb_Samples *samples, const pb_Clock *clock) {
    for (size_t index = 0; index < samples->count; index++)
        samples->scratch[index] = pb_PassTime(clock, &samples->passes[index]);
    return pb_Summarise(samples->scratch, samples->count);
}

double pb_KernelMedian(const pb_Samples *samples, int launch) {
    for (size_t index = 0; index < samples->count; index++)
        samples->scratch[index] = samples->passes[index].kernel_ms[launch];
    return pb_Summarise(samples->scratch, samples->count).median;
}

static bool is_precise(const pb_Samples *samples, const pb_Clock *clock) {
    pb_Summary summary = pb_SummarisePasses(samples, clock);
    return summary.ci_low >= summary.median * (1 - PRECISION) &&
           summary.ci_high <= summary.median * (1 + PRECISION);
}

bool pb_TakeSamples(const pb_Sampler *sampler, pb_Samples *samples, pb_Error *error) {
    size_t most = sampler->wanted ? sampler->wanted : MOST_UNASKED_SAMPLES;
    *samples = (pb_Samples){.passes = calloc(most, sizeof(pb_Pass) + sizeof(double))};
    if (!samples->passes)
        return pb_Fail(error, PB_RUN_FAILED, "out of memory");
    samples->scratch = (double *)(samples->passes + most);
    if (most == 1)
        return true;

    double start = pb_Now();
    do {
        if (!sampler->run(sampler->subject, &(pb_Pass){}, error))
            return false;
    } while (pb_Now() < start + WARM_UP_SECONDS);

    start = pb_Now();
    for (size_t next_look = FEWEST_SAMPLES; samples->count < most - 1;) {
        if (!sampler->run(sampler->subject, &samples->passes[samples->count++], error))
            return false;
        if (sampler->wanted)
            continue;
        if (pb_Now() > start + sampler->budget)
            break;
        if (samples->count == next_look) {
            if (is_precise(samples, sampler->clock))
                break;
            next_look += next_look / 4;
        }
    }
    return true;
}
