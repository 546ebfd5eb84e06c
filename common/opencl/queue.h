/* An open device: its context, its one queue, and the programs built on it so far. */
#ifndef PB_QUEUE_H
#define PB_QUEUE_H

#include "opencl/clock.h"

#include <jansson.h>
#include <parboil/device.h>
#include <parboil/error.h>

enum { PB_KEPT_PROGRAMS = 16 };

typedef struct {
    pb_Device device;
    cl_context context;
    cl_command_queue commands;
    struct {
        uint64_t digest;
        cl_program program;
    } programs[PB_KEPT_PROGRAMS]; /* A ring. */
    size_t programs_built;
    const char *rejected_probe; /* The last file that pb_TryCompiling found not to compile. */

    /* Set anew for each case. */
    pb_Clock clock;
    bool use_cache;
    json_t *trace;
} pb_Queue;

/* A queue starts zeroed. Opening one that is open on the same device keeps it as it is. */
bool pb_OpenQueue(pb_Queue *queue, const pb_Device *device, pb_Error *error);
void pb_CloseQueue(pb_Queue *queue);

/* Text that differs between any two devices or drivers, for cache keys. */
typedef struct {
    char text[2048];
} pb_DeviceKey;
pb_DeviceKey pb_KeyOfDevice(const pb_Device *device);

#endif
