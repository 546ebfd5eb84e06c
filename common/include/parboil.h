/* Parboil's interface: command-line parameters, timers and an OpenCL context. It works from C and
 * C++, and needs only libc and the OpenCL library. */
#ifndef PARBOIL_H
#define PARBOIL_H

/* Programs written for Parboil count on getting these from here. */
#include <stdio.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every pointer here is from malloc, so a caller may replace it with another. */
struct pb_Parameters {
    char *outFile;   /* -o FILE, or NULL. */
    char **inpFiles; /* -i FILE,FILE; ends in NULL. */
    char *platform;  /* --platform NAME[-VERSION], or NULL. */
    char *device;    /* --device X, or NULL. */
};

/* Takes those four options out of the arguments, up to a `--`, which it takes out too. The rest
 * stay in order. On an error, it prints the cause and returns NULL. */
struct pb_Parameters *pb_ReadParameters(int *argc, char **argv);
int pb_Parameters_CountInputs(const struct pb_Parameters *parameters);
void pb_FreeParameters(struct pb_Parameters *parameters);

enum pb_TimerState { pb_Timer_STOPPED, pb_Timer_RUNNING };

/* Adds up the time between each start and stop. */
struct pb_Timer {
    enum pb_TimerState state;
    double elapsed, started; /* Seconds. */
};

void pb_ResetTimer(struct pb_Timer *timer);
void pb_StartTimer(struct pb_Timer *timer);
void pb_StopTimer(struct pb_Timer *timer);
double pb_GetElapsedTime(const struct pb_Timer *timer);

/* Seconds on a clock that never runs backwards. */
double pb_Now(void);

enum pb_TimerID {
    pb_TimerID_NONE,
    pb_TimerID_IO,         /* Reading and writing files. */
    pb_TimerID_KERNEL,     /* Kernels, until they have finished. */
    pb_TimerID_COPY,       /* Blocking copies to and from the device. */
    pb_TimerID_DRIVER,     /* Other calls to the driver. */
    pb_TimerID_COPY_ASYNC, /* Queued copies, until they have finished. */
    pb_TimerID_COMPUTE,    /* Work on the host. */
    pb_TimerID_OVERLAP,    /* Host and device at once; counts only if switched to. */
    pb_TimerID_LAST
};

/* One timer for each category, of which at most one runs. */
struct pb_TimerSet {
    enum pb_TimerID current;
    double wall_begin;
    struct pb_Timer timers[pb_TimerID_LAST];
    struct pb_SubTimer *sub_timers, *current_sub_timer;
};

void pb_InitializeTimerSet(struct pb_TimerSet *set);
void pb_DestroyTimerSet(struct pb_TimerSet *set);
void pb_PrintTimerSet(struct pb_TimerSet *set);

/* Leaving KERNEL or COPY_ASYNC first waits for the queue given to pb_SetOpenCL, so that the work
 * queued under a category counts there. */
void pb_SwitchToTimer(struct pb_TimerSet *set, enum pb_TimerID category);

/* A sub-timer is a labelled share of a category's time. */
void pb_AddSubTimer(struct pb_TimerSet *set, const char *label, enum pb_TimerID category);
void pb_SwitchToSubTimer(struct pb_TimerSet *set, const char *label, enum pb_TimerID category);

/* These are cl_platform_id, cl_device_id and cl_context, spelt out so that the caller's own choice
 * of OpenCL header and version holds. */
typedef struct {
    struct _cl_platform_id *clPlatformId;
    struct _cl_device_id *clDeviceId;
    struct _cl_context *clContext;
} pb_Context;

/* Opens the device that the parameters choose, or prints why it cannot and returns NULL. */
pb_Context *pb_InitOpenCLContext(const struct pb_Parameters *parameters);
void pb_ReleaseContext(pb_Context *context);

/* Takes the addresses of a cl_context and a cl_command_queue. The timers hold their own reference
 * to the queue until the next call or pb_ReleaseContext, so the caller may release its own. */
void pb_SetOpenCL(void *context, void *queue);

#ifdef __cplusplus
}
#endif

#endif
