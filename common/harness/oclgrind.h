/* Getting the truth out of Oclgrind, the simulator. On any other driver these do nothing. */
#ifndef PB_OCLGRIND_H
#define PB_OCLGRIND_H

#include "opencl/queue.h"

/* Chooses the checks that suit a plan, or skips it. Call it before opening the queue. */
bool pb_PrepareOclgrind(const pb_Plan *plan, pb_Queue *queue, pb_Error *error);

/* Fails if a kernel has raced, strayed or read what it never wrote. */
bool pb_HeedOclgrind(pb_Error *error);

#endif
