/* For each case, the parent sends its arguments as a shell would quote them. The child answers in
 * JSON: perhaps `[false, announced record]`, then `[true, record]`. Each text follows its length.
 */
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

/* If the other side has died, the next receive finds that out. */
static void send_text(int channel, const char *text) {
    size_t length = text ? strlen(text) : 0;
    send(channel, &length, sizeof length, MSG_NOSIGNAL);
    for (ssize_t sent; length && (sent = send(channel, text, length, MSG_NOSIGNAL)) > 0;) {
        text += sent;
        length -= (size_t)sent;
    }
}

static bool receive_bytes(int channel, void *bytes, size_t size) {
    for (ssize_t received; size && (received = recv(channel, bytes, size, 0)) > 0;) {
        bytes = (char *)bytes + received;
        size -= (size_t)received;
    }
    return size == 0;
}

/* For the caller to free; null once the other side has gone. */
static char *receive_text(int channel) {
    size_t length;
    char *text = receive_bytes(channel, &length, sizeof length) ? calloc(length + 1, 1) : nullptr;
    if (text && receive_bytes(channel, text, length))
        return text;
    free(text);
    return nullptr;
}

static void send_record(int channel, bool final, const json_t *record) {
    json_t *message = json_pack("[bO]", final, record);
    char *line = pb_RecordLine(message);
    send_text(channel, line);
    free(line);
    json_decref(message);
}

static void announce(const json_t *record, void *channel) {
    send_record(*(int *)channel, false, record);
}

[[noreturn]] static void work(int channel) {
    pb_Queue queue = {};
    for (char *line; (line = receive_text(channel)); free(line)) {
        json_t *arguments = json_array();
        pb_Request request;
        pb_Error error;
        pb_SplitArguments(line, arguments);
        pb_ReadRequest(arguments, &request, &error); /* The parent has found it sound. */
        json_t *record = pb_RunCase(&request, &queue, (pb_Listener){announce, &channel});
        fflush(stdout);
        send_record(channel, true, record);
        json_decref(record);
        pb_FreeRequest(&request);
        json_decref(arguments);
    }
    pb_CloseQueue(&queue);
    exit(PB_DONE);
}

static bool start(pb_Worker *worker, pb_Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return pb_Fail(error, PB_RUN_FAILED, "cannot start a process: %s", strerror(errno));
    fflush(nullptr);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        close(ends[0]);
        close(STDIN_FILENO); /* Or exit would rewind the parent's input. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(PB_INTERRUPTED);
        work(ends[1]);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return pb_Fail(error, PB_RUN_FAILED, "cannot start a process: %s", strerror(errno));
    }
    *worker = (pb_Worker){child, ends[0]};
    return true;
}

/* Gives the process's wait status. */
static int reap(pb_Worker *worker, bool kill_it) {
    int status = 0;
    if (!worker->process)
        return status;
    if (kill_it)
        kill(worker->process, SIGKILL);
    shutdown(worker->channel, SHUT_RDWR); /* Other workers hold copies of this end. */
    close(worker->channel);
    waitpid(worker->process, &status, 0);
    *worker = (pb_Worker){};
    return status;
}

bool pb_StopWorker(pb_Worker *worker) {
    return reap(worker, false) == 0;
}

static bool arrives_by(int channel, double deadline) {
    for (double left; (left = deadline - pb_Now()) > 0;)
        if (poll(&(struct pollfd){channel, POLLIN, 0}, 1, (int)fmin(left * 1e3 + 1, 1e6)) > 0)
            return true;
    return false;
}

static json_t *receive_message(int channel) {
    char *line = receive_text(channel);
    json_t *message = json_loads(line, 0, nullptr);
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
    pb_Status status = pb_ExitStatus(record);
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
        char *line = pb_JoinArguments(arguments);
        send_text(worker->channel, line);
        free(line);
        await_record(worker, record, timeout > 0 ? timeout : request.timeout, listener);
    } else {
        pb_FailRecord(record, &error);
    }
    pb_FreeRequest(&request);
    return record;
}
