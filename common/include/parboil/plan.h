/* A plan: all that an OpenCL version wants done for one band of a problem, as data. The harness
 * builds, allocates, poisons, guards, launches and times it, and skips what the device cannot hold.
 *
 * Making a plan is cheap and has no side effects. The harness asks again with fewer rows when a
 * buffer is too large, and with a lower `device->max_group` or `local_memory` when a built kernel
 * does not fit. It asks before the problem's `fill`, so a plan may point at input data but
 * must not read it. */
#ifndef PARBOIL_PLAN_H
#define PARBOIL_PLAN_H

#include <parboil/common.h>
#include <parboil/device.h>
#include <parboil/error.h>

enum { PB_MAX_BUFFERS = 8, PB_MAX_LAUNCHES = 8, PB_MAX_ARGUMENTS = 16, PB_MAX_SETTINGS = 12 };

/* Some consecutive rows of a problem's output. */
typedef struct {
    int first, rows;
} pb_Band;

/* How a result is arranged. The harness only hands it from the plan to `verify` and `write`. */
typedef struct {
    int order;    /* The benchmark's own code; 0 is the host versions' order. */
    size_t pitch; /* The benchmark's own row length; 0 where rows are not padded. */
} pb_Layout;

typedef enum { PB_INPUT, PB_OUTPUT, PB_SCRATCH, PB_COUNTER } pb_Role;

typedef struct {
    const char *name;
    pb_Role role;
    uint64_t size;    /* In bytes. */
    const void *data; /* An input's content. */
    pb_Bytes tail;    /* If set, the last `tail.size` bytes come from here: a band that wraps. */
    size_t width, height; /* If set, it is an image2d_t with rows of size / height bytes. */
    cl_image_format format;
} pb_Buffer;

typedef struct {
    enum { PB_NO_ARGUMENT, PB_BUFFER_ARGUMENT, PB_INT_ARGUMENT, PB_STRUCT_ARGUMENT } kind;
    int value;      /* The int, or the buffer's place in the plan. */
    pb_Bytes bytes; /* A float or struct, passed by value. */
} pb_Argument;

typedef struct {
    const char *kernel;
    size_t global[3]; /* Trailing zeros are unused dimensions. Rounded up to whole groups. */
    size_t local[3];  /* Zeros leave the choice to the driver. */
    bool needs_local; /* If false, the driver chooses wherever `local` does not fit. */
    pb_Argument arguments[PB_MAX_ARGUMENTS];
} pb_Launch;

/* One knob of a plan. `--settings`, `tune` and `check` turn it. */
typedef struct {
    const char *name;
    const char *choices; /* Separated by spaces. */
    char value[24];
} pb_Setting;

typedef struct {
    /* Given by the harness. */
    const pb_Device *device;
    pb_Band band;
    const char *wanted_settings; /* NAME=VALUE,... */

    /* Set by the version, directly. */
    const char *source; /* A .cl file's base name. It may #include others by theirs. */
    const char *probe;  /* If set, a .cl file that must build, or the case is skipped... */
    const char *probed; /* ...because the device does not compile this: "half arithmetic". */
    pb_Layout layout;

    /* Set by the version, through the functions below. */
    char options[1024];
    pb_Buffer buffers[PB_MAX_BUFFERS];
    pb_Launch launches[PB_MAX_LAUNCHES];
    pb_Setting settings[PB_MAX_SETTINGS];
    int buffer_count, launch_count, setting_count;
    pb_Error error; /* The first fault, so that a version need not check each call. */
} pb_Plan;

/* Adds `-Dname=value`, or any other option, to the program's build. */
void pb_Define(pb_Plan *plan, const char *name, int value);
void pb_AddBuildOption(pb_Plan *plan, const char *format, ...) PB_PRINTF(2, 3);

/* A plan has exactly one PB_OUTPUT, which holds the band's result. */
pb_Argument pb_AddBuffer(pb_Plan *plan, pb_Buffer buffer);
pb_Argument pb_AddInput(pb_Plan *plan, const char *name, const void *data, uint64_t size);
pb_Argument pb_AddScratch(pb_Plan *plan, const char *name, uint64_t size);
pb_Argument pb_AddOutput(pb_Plan *plan, const char *name, uint64_t size);
pb_Argument pb_Int(int value);
pb_Argument pb_Struct(const void *data, size_t size);

/* A buffer of one int, which is 0 before the first pass. The host never sets it again, so the pass
 * that is verified finds it as the timed ones left it. */
pb_Argument pb_AddCounter(pb_Plan *plan, const char *name);

/* Launches run in the order in which they are added. */
void pb_AddLaunch(pb_Plan *plan, pb_Launch launch);

/* Declares a setting and gives its value: the wanted one, else `builtin`, which need not be among
 * the choices. A setting may depend on earlier ones, and need not be declared where it has no
 * effect. */
int pb_IntegerSetting(pb_Plan *plan, const char *name, const char *choices, int builtin);

/* The same for choices that are words. `builtin` and the result count from 0. */
int pb_NamedSetting(pb_Plan *plan, const char *name, const char *choices, int builtin);

/* Says why this device, or these settings, cannot run this problem. */
void pb_Skip(pb_Plan *plan, const char *format, ...) PB_PRINTF(2, 3);

#endif
