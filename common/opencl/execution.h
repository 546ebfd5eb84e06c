/* A plan brought to life on a device. In order: create its kernels, create its buffers, run any
 * number of passes, run the last pass, and release it (even if a step failed). */
#ifndef PB_EXECUTION_H
#define PB_EXECUTION_H

#include "opencl/memory.h"

typedef struct {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global[3], local[3]; /* As launched; `local` is zeros where the driver chooses. */
} pb_Dispatch;

typedef struct {
    pb_Queue *queue;
    const pb_Plan *plan;
    pb_Dispatch dispatches[PB_MAX_LAUNCHES];
    pb_Memory memories[PB_MAX_BUFFERS];
    double copy_ms; /* The last pass's transfers. */

    /* Where a built kernel did not fit, one of these says why. */
    size_t group_limit;    /* It takes only this many items, and the plan needs more. */
    cl_ulong local_memory; /* It uses this much, and the device has less. */
} pb_Execution;

/* Fails with PB_SKIPPED where the device, or `host_memory` bytes, cannot hold the plan's buffers.
 * Drivers need not report this themselves. */
bool pb_CheckBuffersFit(const pb_Plan *plan, size_t guard, uint64_t host_memory, pb_Error *error);

/* Fits each launch to the limits of the device and of the built kernel. With `exact`, every launch
 * gets its own local size or the case is skipped. */
bool pb_CreateKernels(pb_Execution *execution, pb_Queue *queue, const pb_Plan *plan,
                      cl_program program, bool exact, pb_Error *error);
bool pb_CreateBuffers(pb_Execution *execution, size_t guard, pb_Error *error);
void pb_ReleaseExecution(pb_Execution *execution);

/* Runs the launches `burst` times over and waits. The times are for one time through. */
bool pb_RunPass(pb_Execution *execution, int burst, pb_Pass *pass, pb_Error *error);

/* The last pass comes between these. Before it, every buffer that kernels write is poisoned and
 * the inputs are sent afresh. After it, the output is fetched and the guards are checked. */
bool pb_BeginLastPass(pb_Execution *execution, pb_Error *error);
bool pb_EndLastPass(pb_Execution *execution, const void **output, pb_Error *error);

#endif
