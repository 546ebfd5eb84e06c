/* Getting the truth out of Oclgrind, the simulator. On any other driver these do nothing. */
#ifndef PB_OCLGRIND_H
#define PB_OCLGRIND_H

#include "opencl/queue.h"

/* Chooses the checks that suit a plan. That may close the queue, so call it before opening one. */
void pb_PrepareOclgrind(const pb_Plan *plan, pb_Queue *queue);

/* Fails if a kernel has raced, strayed or read what it never wrote. */
bool pb_HeedOclgrind(pb_Error *error);

#endif
