/* The least time that a device could take over some work, from probes that are cached. */
#ifndef PB_OPENCL_LIMITS_H
#define PB_OPENCL_LIMITS_H

#include "opencl/probes.h"

#include <parboil/benchmark.h>

typedef enum {
    PB_MEASURE_MISSING,
    PB_MEASURE_ALL,
    PB_MEASURE_BETTER,  /* All, but a faster figure in the cache stands. */
    PB_MEASURE_NOTHING, /* What is not cached is PB_SKIPPED. */
} pb_Measuring;

typedef struct {
    pb_Queue *queue;
    pb_Measuring measuring;
    double launch_ms; /* Known after the first question. */
    bool measured;    /* Whether any answer was not from the cache. */
} pb_Meter;

typedef struct {
    double launch_ms, memory_ms, arithmetic_ms, total_ms;
} pb_Limit;

/* The working set that is measured in place of one of this size: within a fifth of it, but no
 * larger than it takes to leave every cache behind. */
uint64_t pb_ProbeSize(const pb_Device *device, double bytes);

/* Milliseconds for each byte or operation. `size` is from pb_ProbeSize, or 0 for arithmetic. */
bool pb_AskMeter(pb_Meter *meter, pb_Probe probe, uint64_t size, double *milliseconds,
                 pb_Error *error);

/* Where the caches are `cold`, the bandwidth is that of main memory whatever the size. */
bool pb_FindLimit(pb_Meter *meter, const pb_Work *work, bool cold, pb_Limit *limit,
                  pb_Error *error);

#endif
