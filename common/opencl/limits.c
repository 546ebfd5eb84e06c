#include "opencl/limits.h"

#include "support/cache.h"
#include "support/memory.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Raise it when a probe changes, so that older measurements are not used. */
enum { PROBE_REVISION = 4 };

uint64_t pb_ProbeSize(const pb_Device *device, double bytes) {
    uint64_t room = PB_MIN(device->global_memory / 2, pb_FreeMemory() / 2);
    uint64_t most = PB_MIN(PB_MIN(room, device->max_buffer), UINT64_C(1) << 30);
    uint64_t size = 2 * (uint64_t)PB_PROBE_GRAIN;
    for (;;) { /* 2, 3, 4, 6, 8, 12... grains */
        uint64_t next = size % 3 ? size / 2 * 3 : size / 3 * 4;
        if (next > most || sqrt((double)size * (double)next) > bytes)
            return size;
        size = next;
    }
}

static bool ask(pb_Meter *meter, pb_Probe probe, uint64_t size, double *milliseconds,
                pb_Error *error) {
    pb_Queue *queue = meter->queue;
    bool trusting = queue->clock.choice == PB_DEVICE_CLOCK;
    char key[sizeof(pb_DeviceKey) + 64];
    pb_Print(key, "%d %d %" PRIu64 " %d\n%s", PROBE_REVISION, probe, size, trusting,
             pb_KeyOfDevice(&queue->device).text);
    size_t length;
    char *cached = queue->use_cache && meter->measuring != PB_MEASURE_ALL
                       ? pb_CacheLoad("limits", key, &length)
                       : nullptr;
    double before;
    if (!cached || !pb_ParseReal(cached, &before))
        before = INFINITY;
    free(cached);
    *milliseconds = before;
    if (isfinite(before) && meter->measuring != PB_MEASURE_BETTER)
        return true;
    if (meter->measuring == PB_MEASURE_NOTHING)
        return pb_Fail(error, PB_SKIPPED, "the device's limits have not been measured");

    /* A limit is the device's own, so --clock host does not add the host's waiting to it. */
    pb_Clock clock_of_case = queue->clock;
    queue->clock = (pb_Clock){.choice = trusting ? PB_DEVICE_CLOCK : PB_AUTO_CLOCK};
    bool ran = pb_RunProbe(queue, probe, size, meter->launch_ms, milliseconds, error);
    queue->clock = clock_of_case;
    if (!ran)
        return pb_Fail(error, error->status, "measuring the device's limits: %s", error->message);
    *milliseconds = fmin(*milliseconds, before);
    meter->measured = true;
    char text[32];
    pb_Print(text, "%.9g", *milliseconds);
    if (queue->use_cache)
        pb_CacheStore("limits", key, (pb_Bytes){text, strlen(text)});
    return true;
}

bool pb_AskMeter(pb_Meter *meter, pb_Probe probe, uint64_t size, double *milliseconds,
                 pb_Error *error) {
    double launch_ms = meter->launch_ms;
    if (launch_ms == 0 && !ask(meter, PB_LAUNCH, 0, &launch_ms, error))
        return false;
    meter->launch_ms = launch_ms;
    return ask(meter, probe, size, milliseconds, error);
}

bool pb_FindLimit(pb_Meter *meter, const pb_Work *work, bool cold, pb_Limit *limit,
                  pb_Error *error) {
    double bytes = work->bytes_read + work->bytes_written;
    pb_Probe mover = work->bytes_written > 2 * work->bytes_read ? PB_WRITE : PB_COPY;
    uint64_t size = pb_ProbeSize(&meter->queue->device, cold ? INFINITY : bytes);
    double byte_ms, multiply_add_ms = 0, difference_ms = 0;
    if (!pb_AskMeter(meter, mover, size, &byte_ms, error) ||
        (work->multiply_adds > 0 &&
         !pb_AskMeter(meter, PB_MULTIPLY_ADD, 0, &multiply_add_ms, error)) ||
        (work->absolute_differences > 0 &&
         !pb_AskMeter(meter, PB_DIFFERENCE, 0, &difference_ms, error)))
        return false;
    *limit = (pb_Limit){
        .launch_ms = meter->launch_ms,
        .memory_ms = bytes * byte_ms,
        .arithmetic_ms =
            work->multiply_adds * multiply_add_ms + work->absolute_differences * difference_ms,
    };
    limit->total_ms = limit->launch_ms + fmax(limit->memory_ms, limit->arithmetic_ms);
    return true;
}
