/* A function that can fail returns false (or null) and fills in the pb_Error it is given. */
#ifndef PARBOIL_ERROR_H
#define PARBOIL_ERROR_H

#define PB_PRINTF(text, first) __attribute__((format(printf, text, first)))

/* Each value is the exit status of a process that ends for that reason. */
typedef enum {
    PB_DONE = 0,
    PB_BUILD_FAILED = 1,
    PB_RUN_FAILED = 2,
    PB_MISMATCH = 3,
    PB_UNKNOWN_VERSION = 4,
    PB_UNKNOWN_DATASET = 5,
    PB_INTERRUPTED = 6,
    PB_NO_DEBUGGER = 7,
    PB_REGRESSION = 8,
    PB_BAD_USAGE = 64,
    PB_BAD_INPUT = 65,
    PB_SKIPPED = 77,
} pb_Status;

typedef struct {
    pb_Status status;
    char message[4096]; /* What is wrong, with the values, and what to do; no final newline. */
} pb_Error;

/* Sets the status and message. The arguments may include the old message. */
void pb_SetError(pb_Error *error, pb_Status status, const char *format, ...) PB_PRINTF(3, 4);

/* For `return pb_Fail(...)`. A macro, so that compilers and analysers see the `false`. */
#define pb_Fail(error, status, ...) (pb_SetError(error, status, __VA_ARGS__), false)

#endif
