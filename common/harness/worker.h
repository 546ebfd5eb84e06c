/* A child process that runs cases, so that a crash or a hang costs one case and no more. Cases
 * share its context and built programs. It is replaced after a failure, as one faulting kernel can
 * make every later call in a process fail.
 *
 * The parent must not have used OpenCL or OpenMP: neither survives a fork. */
#ifndef PB_WORKER_H
#define PB_WORKER_H

#include "harness/run.h"

#include <sys/types.h>

/* Zeroed to begin with; the process starts when it is first needed. */
typedef struct {
    pid_t process;
    int channel;
} pb_Worker;

/* Runs the case that `arguments`, an array of strings, ask for, and always gives a record. A
 * `timeout` of 0 stands for the case's own --timeout, if it has one. */
json_t *pb_AskWorker(pb_Worker *worker, json_t *arguments, double timeout, pb_Listener listener);

/* False if the process did not end cleanly, as when a sanitizer found a leak. */
bool pb_StopWorker(pb_Worker *worker);

#endif
