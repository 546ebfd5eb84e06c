/* One case, from its request to its record. */
#ifndef PB_RUN_H
#define PB_RUN_H

#include "harness/cold.h"
#include "harness/loader.h"
#include "opencl/execution.h"
#include "opencl/program.h"
#include "opencl/sampling.h"
#include "support/files.h"

typedef struct pb_Run pb_Run;

/* All that differs between host versions and OpenCL versions, in the order of use. The host has no
 * use for some steps, and leaves them null. */
typedef struct {
    bool (*choose)(pb_Run *run, pb_Error *error);  /* Puts the device in the record. */
    bool (*plan)(pb_Run *run, pb_Error *error);    /* Sets `band_rows`, or refuses the size. */
    bool (*prepare)(pb_Run *run, pb_Error *error); /* Builds the kernels. */
    bool (*open_band)(pb_Run *run, pb_Band band, pb_Error *error);
    bool (*pass)(pb_Run *run, pb_Pass *pass, pb_Error *error);
    /* A pass from poisoned buffers to the result in host memory. */
    bool (*last_pass)(pb_Run *run, pb_Pass *pass, pb_Result *result, pb_Error *error);
    void (*close_band)(pb_Run *run);              /* After any attempt to open one. */
    bool (*finish)(pb_Run *run, pb_Error *error); /* Adds the engine's own times to the record. */
} pb_Engine;

extern const pb_Engine pb_host_engine, pb_device_engine;

struct pb_Run {
    const pb_Request *request;
    const pb_Version *version;
    const pb_Engine *engine;
    json_t *record, *trace;
    pb_Loader loader;
    pb_Problem problem;
    pb_Draft output, trace_file;
    pb_Evictor evictor;
    int band_rows;

    /* What was measured, summed over bands. */
    struct pb_TimerSet timers;
    const pb_Clock *clock;
    pb_Samples samples;
    double copy_ms;

    /* A host version's. */
    pb_Memory host_output;

    /* An OpenCL version's. */
    pb_Queue *queue;
    pb_Device device; /* As plans see it: its limits are lowered to suit the built kernels. */
    char *tuned_settings;
    pb_Plan plan;
    pb_Program program;
    pb_Execution execution;
};

/* Someone who wants the record as soon as it identifies the case. */
typedef struct {
    void (*hear)(const json_t *record, void *context);
    void *context;
} pb_Listener;

/* Runs a case and gives its record. The queue starts zeroed and serves any number of cases. */
json_t *pb_RunCase(const pb_Request *request, pb_Queue *queue, pb_Listener listener);

/* Whether a --plan-only case could have gone on to run. */
bool pb_IsPlanned(const json_t *record);

/* pb_RunCase in its three steps. Between the last two, the plan and the program are at hand. */
bool pb_OpenRun(pb_Run *run, const pb_Request *request, pb_Queue *queue, pb_Listener listener,
                pb_Error *error);
bool pb_MeasureRun(pb_Run *run, pb_Error *error);
json_t *pb_CloseRun(pb_Run *run, const pb_Error *failure /* Null for none */);

#endif
