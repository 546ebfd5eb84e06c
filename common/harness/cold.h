/* --cold: pushing a problem's data out of the caches by moving more than they hold. */
#ifndef PB_COLD_H
#define PB_COLD_H

#include "opencl/queue.h"

/* A zeroed one evicts nothing. */
typedef struct {
    size_t size;
    unsigned char *host; /* Where the caches are the host's... */
    pb_Queue *queue;     /* ...or else a device's. */
    cl_mem buffer;
} pb_Evictor;

/* The queue is null for a host version. */
bool pb_CreateEvictor(pb_Evictor *evictor, pb_Queue *queue, pb_Error *error);
bool pb_Evict(pb_Evictor *evictor, pb_Error *error);
void pb_ReleaseEvictor(pb_Evictor *evictor);

#endif
