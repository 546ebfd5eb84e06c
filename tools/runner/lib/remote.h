/* Another machine, reached through OpenSSH. It needs a POSIX shell and nothing of ours. */
#ifndef RUNNER_REMOTE_H
#define RUNNER_REMOTE_H

#include "process.h"
#include "tree.h"

typedef struct {
    char host[256];
    Path socket;        /* Through which all commands share the first connection. */
    Process connection; /* Its id is 0 until it is open. */
    pb_Error failure;   /* Why it could not be opened, so that it is tried only once. */
    Path folder;        /* There: where copies go, each under a digest of its content. */
    Path scratch;       /* There: for outputs. It goes when the connection does. */
    json_t *copies;     /* The path there of each path here that was sent. */
} Remote;

/* `folder` may be null. Nothing is contacted until remote_connect, which may be called often. */
bool remote_open(Remote *remote, const char *host, const char *folder, pb_Error *error);
bool remote_connect(Remote *remote, pb_Error *error);
void remote_close(Remote *remote);

/* The command here that runs `words` there. If ssh itself fails, it exits with SSH_FAILED. */
enum { SSH_FAILED = 255 };
json_t *remote_command(const Remote *remote, const json_t *words);

/* Each copies what the host lacks, and gives its path there; or null. */
const char *send_file(Remote *remote, const char *path, pb_Error *error);
const char *send_dataset(Remote *remote, const char *folder, pb_Error *error);

/* Copies a file, or a folder of files, to `here`. If there is none, nothing happens. */
bool fetch(const Remote *remote, const char *there, const char *here, pb_Error *error);

#endif
