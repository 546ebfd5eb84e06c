/* The one way that an executable is started: here, under a platform's emulator or $PROFILER, or on
 * another machine. */
#ifndef RUNNER_LAUNCHER_H
#define RUNNER_LAUNCHER_H

#include "command.h"
#include "datasets.h"
#include "remote.h"

/* A machine, and the platform whose executables it runs. */
typedef struct {
    pb_Word platform;
    bool is_remote;
    Remote remote;
    const json_t *environment; /* --remote-env */
} Site;

/* `host` is NAME[:PLATFORM]. Both it and `platform` may be null. A site is closed even if this
 * fails. */
bool open_site(Site *site, const char *host, const char *platform, const Arguments *arguments,
               pb_Error *error);
void close_site(Site *site);

typedef struct {
    const char *benchmark;  /* Its executable must have been built. */
    const char *name;       /* Of a job other than a run, or null. */
    const char *version;    /* Or null. */
    const Dataset *dataset; /* Or null. */
    json_t *options;        /* As from passed_options; or null. Paths are this machine's. */
    double timeout;         /* In seconds; 0 for none. */
    bool announces;         /* Whether it is to print records for the runner to read. */
    bool unprofiled;        /* Whether $PROFILER is left out. */
    bool keeps_errors;      /* Whether standard error goes to the outcome, and is not shown. */
    LineHandler *handle;    /* Gets each line of standard output; if null, that is shown. */
    void *context;
} Job;

typedef struct {
    int status;
    bool timed_out;
    Phrase errors;
} Outcome;

/* Adds the words that run a job at the site, after sending there the files that they name. */
bool add_command_line(Site *site, json_t *words, const Job *job, pb_Error *error);

/* Runs a job to its end. Fails if it could not start, or its outputs could not be brought back. */
bool launch(Site *site, const Job *job, Outcome *outcome, pb_Error *error);

/* Whether the job exited with 0. If not, the error has one of our statuses and says what happened,
 * unless the executable has shown that itself. */
bool check_outcome(const Site *site, const Job *job, const Outcome *outcome, pb_Error *error);

#endif
