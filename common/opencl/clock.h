/* Deciding whether a device's event times can be believed, by holding them against the host's. */
#ifndef PB_CLOCK_H
#define PB_CLOCK_H

#include <parboil/plan.h>

/* One run through a plan's launches. A host version has only `host_ms`. */
typedef struct {
    double host_ms, device_ms;
    double kernel_ms[PB_MAX_LAUNCHES];
} pb_Pass;

/* What both clocks saw of some commands that were queued and then waited for. */
typedef struct {
    double before, queued, after; /* The host's seconds: at the start, between, at the end. */
    cl_ulong first_queued, first_start, last_end; /* The device's nanoseconds. */
} pb_Sighting;

typedef enum { PB_AUTO_CLOCK, PB_DEVICE_CLOCK, PB_HOST_CLOCK } pb_ClockChoice;

typedef struct {
    pb_ClockChoice choice;
    const char *fault; /* What is wrong with the device's clock; null while nothing is. */
    pb_Sighting first;
} pb_Clock;

void pb_WatchClock(pb_Clock *clock, const pb_Device *device, const pb_Sighting *sighting);

bool pb_UsesDeviceClock(const pb_Clock *clock);

/* The pass's time, on whichever clock is in use. */
double pb_PassTime(const pb_Clock *clock, const pb_Pass *pass);

#endif
