/* For each case, the parent sends its arguments, each ended by a zero byte, after their count. The
 * child answers in lines of JSON: perhaps `[false, announced record]`, then `[true, record]`. */
#include "harness/worker.h"

#include "harness/describe.h"
#include "support/record.h"
#include "support/text.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* If the other side has died, the next read finds that out. */
static void send_bytes(FILE *channel, const char *bytes, size_t size) {
    for (ssize_t sent; size && (sent = send(fileno(channel), bytes, size, MSG_NOSIGNAL)) > 0;) {
        bytes += sent;
        size -= (size_t)sent;
    }
}

static void send_arguments(FILE *channel, const json_t *arguments) {
    size_t count = json_array_size(arguments);
    send_bytes(channel, (const char *)&count, sizeof count);
    for (size_t index = 0; index < count; index++) {
        const char *word = json_string_value(json_array_get(arguments, index));
        send_bytes(channel, word ? word : "", word ? strlen(word) + 1 : 1);
    }
}

static json_t *receive_arguments(FILE *channel) {
    size_t count, room = 0;
    if (fread(&count, sizeof count, 1, channel) != 1)
        return NULL;
    json_t *arguments = json_array();
    char *word = NULL;
    while (count-- && getdelim(&word, &room, 0, channel) > 0)
        json_array_append_new(arguments, json_string_nocheck(word));
    free(word);
    return arguments;
}

static void send_record(FILE *channel, bool final, const json_t *record) {
    json_t *message = json_pack("[bO]", final, record);
    char *line = pb_RecordLine(message);
    send_bytes(channel, line, line ? strlen(line) : 0);
    free(line);
    json_decref(message);
}

static void announce(const json_t *record, void *channel) {
    send_record(channel, false, record);
}

static _Noreturn void work(FILE *channel) {
    pb_Queue queue = {0};
    for (json_t *arguments; (arguments = receive_arguments(channel)); json_decref(arguments)) {
        pb_Request request;
        pb_Error error;
        pb_ReadRequest(arguments, &request, &error); /* The parent has found it sound. */
        json_t *record = pb_RunCase(&request, &queue, (pb_Listener){announce, channel});
        fflush(stdout);
        send_record(channel, true, record);
        json_decref(record);
        pb_FreeRequest(&request);
    }
    pb_CloseQueue(&queue);
    exit(PB_DONE);
}

static bool start(pb_Worker *worker, pb_Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return pb_Fail(error, PB_RUN_FAILED, "cannot start a process: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        close(STDIN_FILENO); /* Or exit would rewind the parent's input. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(PB_INTERRUPTED);
        work(fdopen(ends[1], "r"));
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return pb_Fail(error, PB_RUN_FAILED, "cannot start a process: %s", strerror(errno));
    }
    /* Unbuffered, so that poll sees all that is unread. */
    *worker = (pb_Worker){child, fdopen(ends[0], "r")};
    setvbuf(worker->channel, NULL, _IONBF, 0);
    return true;
}

/* Gives the process's wait status. */
static int reap(pb_Worker *worker, bool kill_it) {
    int status = 0;
    if (!worker->process)
        return status;
    if (kill_it)
        kill(worker->process, SIGKILL);
    shutdown(fileno(worker->channel), SHUT_RDWR); /* Other workers hold copies of this end. */
    fclose(worker->channel);
    waitpid(worker->process, &status, 0);
    *worker = (pb_Worker){0};
    return status;
}

bool pb_StopWorker(pb_Worker *worker) {
    return reap(worker, false) == 0;
}

static bool arrives_by(FILE *channel, double deadline) {
    for (double left; (left = deadline - pb_Now()) > 0;)
        if (poll(&(struct pollfd){fileno(channel), POLLIN, 0}, 1, (int)fmin(left * 1e3 + 1, 1e6)) >
            0)
            return true;
    return false;
}

static json_t *receive_message(FILE *channel) {
    char *line = NULL;
    size_t room = 0;
    json_t *message = getline(&line, &room, channel) > 0 ? json_loads(line, 0, NULL) : NULL;
    free(line);
    return message;
}

static void fail_for_death(json_t *record, int status) {
    pb_Error error;
    if (WIFSIGNALED(status))
        pb_SetError(&error, PB_RUN_FAILED, "crashed: %s", strsignal(WTERMSIG(status)));
    else
        pb_SetError(&error, PB_RUN_FAILED, "ended early, with status %d", WEXITSTATUS(status));
    pb_FailRecord(record, &error);
}

static void await_record(pb_Worker *worker, json_t *record, double timeout, pb_Listener listener) {
    double deadline = timeout > 0 ? pb_Now() + timeout : INFINITY;
    for (bool final = false; !final;) {
        if (!arrives_by(worker->channel, deadline)) {
            reap(worker, true);
            pb_TimeOutRecord(record, timeout);
            return;
        }
        json_t *message = receive_message(worker->channel);
        if (!message) {
            fail_for_death(record, reap(worker, false));
            return;
        }
        final = json_is_true(json_array_get(message, 0));
        json_object_update(record, json_array_get(message, 1));
        json_decref(message);
        if (!final && listener.hear)
            listener.hear(record, listener.context);
    }
    /* A kernel that gave a wrong result may have written anywhere in the process. */
    int status = (int)pb_NumberField(record, "exit_status");
    if (status == PB_RUN_FAILED || status == PB_MISMATCH)
        reap(worker, true);
}

json_t *pb_AskWorker(pb_Worker *worker, json_t *arguments, double timeout, pb_Listener listener) {
    pb_Request request;
    pb_Error error;
    bool ready =
        pb_ReadRequest(arguments, &request, &error) && (worker->process || start(worker, &error));
    json_t *record = pb_RecordRequest(&request);
    if (ready) {
        send_arguments(worker->channel, arguments);
        await_record(worker, record, timeout > 0 ? timeout : request.timeout, listener);
    } else {
        pb_FailRecord(record, &error);
    }
    pb_FreeRequest(&request);
    return record;
}
