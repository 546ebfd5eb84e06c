/* Child processes, and being interrupted. */
#ifndef RUNNER_PROCESS_H
#define RUNNER_PROCESS_H

#include "words.h"

#include <sys/types.h>

/* Call this first. Then, after SIGINT or SIGTERM, whatever waits for a child stops it and fails
 * with PB_INTERRUPTED. */
void prepare_for_children();
bool check_not_interrupted(pb_Error *error);

/* From now on, Ctrl-C means nothing to the runner: a debugger has its own use for it. */
void leave_interrupts_to_children();

/* Each stream is a descriptor of ours, SAME_STREAM for our own, or (not errors) NEW_PIPE. */
enum { SAME_STREAM = 0, NEW_PIPE = -1 };

typedef struct {
    int input, output, errors;
    bool own_group; /* Of processes, so that its children can be stopped with it. */
} Streams;

typedef struct {
    pid_t id;
    bool own_group;
    int input, output; /* Our ends of the new pipes, or -1. */
    int status;        /* Once finished: the exit status, or 128 plus the signal, as in a shell. */
    bool timed_out;
} Process;

typedef void LineHandler(const char *line, void *context);

/* Fails with PB_RUN_FAILED. */
bool start_process(const json_t *command, Streams streams, Process *process, pb_Error *error);

/* Waits for its end, or stops it after `timeout` seconds unless that is 0. Each line from its
 * output pipe goes to `handle`, without the newline. Fails only when interrupted. */
bool finish_process(Process *process, double timeout, LineHandler *handle, void *context,
                    pb_Error *error);

/* Starts and finishes a process that has no pipes. */
bool run_process(const json_t *command, Streams streams, int *status, pb_Error *error);

/* A descriptor to give children for their errors, and the end of what they wrote to it. Reading
 * closes it. */
int open_log();
Phrase read_log(int log);

#endif
