/* Warming up, then repeating a pass until its time is known well enough. */
#ifndef PB_SAMPLING_H
#define PB_SAMPLING_H

#include "opencl/clock.h"
#include "support/statistics.h"

enum { PB_MAX_SAMPLES = 100000 };

/* Zeroed to begin with; free `passes`. */
typedef struct {
    pb_Pass *passes;
    double *scratch; /* Room to sort in, within the same allocation. */
    size_t count;
} pb_Samples;

typedef struct {
    bool (*run)(void *subject, pb_Pass *pass, pb_Error *error);
    void *subject;
    const pb_Clock *clock;
    size_t wanted; /* Samples, the last included; or 0 to go on until the median is within 1%... */
    double budget; /* ...or for this many seconds. */
} pb_Sampler;

/* Takes all but the last sample, and makes room for that one: the caller runs it, and checks its
 * result. Where one sample is wanted, nothing runs here. */
bool pb_TakeSamples(const pb_Sampler *sampler, pb_Samples *samples, pb_Error *error);

pb_Summary pb_SummarisePasses(const pb_Samples *samples, const pb_Clock *clock);
double pb_KernelMedian(const pb_Samples *samples, int launch);

#endif
