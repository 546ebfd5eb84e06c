#include "opencl/clock.h"

/* Two honest clocks may differ by this factor, and by this many seconds besides. */
static const double DRIFT = 1.05, SLACK = 20e-6;

/* A host may take this long to notice that the device has finished. */
static const double WAKING = 20e-3;

static double seconds_between(cl_ulong start, cl_ulong end) {
    return (double)(cl_long)(end - start) * 1e-9;
}

/* A short kernel takes far less time than the host waits for it, so one pass cannot show that a
 * clock is slow. But each pass ends between two readings of the host's clock, and that bounds the
 * time from the first pass's end to this one's on both sides. */
static const char *find_fault(const pb_Sighting *first, const pb_Sighting *now, double resolution) {
    double running = seconds_between(now->first_start, now->last_end);
    double since_first = seconds_between(first->last_end, now->last_end);
    double slack = SLACK + resolution;
    if (running < 0 || since_first < 0)
        return "the device's event times run backwards";
    if (running == 0 || now->first_start == 0 || (now->before > first->before && since_first == 0))
        return "the device's event times stand still";
    if (running > (now->after - now->before) * DRIFT + slack ||
        since_first > (now->after - first->before) * DRIFT + slack)
        return "the device's event times run fast";
    if (since_first * DRIFT + slack < now->before - first->after)
        return "the device's event times run slow";
    return nullptr;
}

/* All that a lone pass can show: the device accounts for little of the host's wait. */
static bool seems_slow(const pb_Sighting *only) {
    return 2 * seconds_between(only->first_queued, only->last_end) + WAKING <
           only->after - only->queued;
}

void pb_WatchClock(pb_Clock *clock, const pb_Device *device, const pb_Sighting *sighting) {
    static const char *const suspicion = "the device's event times seem to run slow";
    bool is_first = clock->first.after == 0;
    if (is_first)
        clock->first = *sighting;
    if (!clock->fault || clock->fault == suspicion)
        clock->fault = find_fault(&clock->first, sighting, (double)device->timer_resolution * 1e-9);
    if (!clock->fault && is_first && seems_slow(sighting))
        clock->fault = suspicion;
    if (device->timer_resolution == 0)
        clock->fault = "the device reports a timer resolution of 0";
}

bool pb_UsesDeviceClock(const pb_Clock *clock) {
    return clock->choice == PB_DEVICE_CLOCK || (clock->choice == PB_AUTO_CLOCK && !clock->fault);
}

double pb_PassTime(const pb_Clock *clock, const pb_Pass *pass) {
    return pb_UsesDeviceClock(clock) ? pass->device_ms : pass->host_ms;
}
