/* Measuring what a device can do at best. Every probe's output is verified. */
#ifndef PB_PROBES_H
#define PB_PROBES_H

#include "opencl/queue.h"

typedef enum { PB_LAUNCH, PB_WRITE, PB_COPY, PB_MULTIPLY_ADD, PB_DIFFERENCE } pb_Probe;

/* The sizes that PB_WRITE and PB_COPY take are multiples of this. */
enum { PB_PROBE_GRAIN = 32 << 10 };

/* The milliseconds of an empty launch; or else, with `launch_ms` taken off, for each byte moved in
 * a working set of `size` bytes or for each operation. */
bool pb_RunProbe(pb_Queue *queue, pb_Probe probe, uint64_t size, double launch_ms,
                 double *milliseconds, pb_Error *error);

#endif
