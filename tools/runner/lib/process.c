#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <parboil.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A signal wakes only one thread, so each looks this often for an interrupt. */
enum { TICK_MS = 50 };

static atomic_bool interrupted;

static void note_interrupt(int) {
    interrupted = true;
}

void prepare_for_children() {
    /* If we were started with a standard stream closed, a pipe must not take its number. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    signal(SIGCHLD, SIG_DFL);
    struct sigaction action = {.sa_handler = note_interrupt};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

static void do_nothing(int) {}

/* SIG_IGN would pass on to the children. */
void leave_interrupts_to_children() {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART},
              nullptr);
}

bool check_not_interrupted(pb_Error *error) {
    return !interrupted || pb_Fail(error, PB_INTERRUPTED, "interrupted");
}

static char **argument_vector(const json_t *command) {
    char **vector = calloc(json_array_size(command) + 1, sizeof(char *));
    for (size_t i = 0; i < json_array_size(command); i++)
        vector[i] = (char *)word_at(command, i);
    return vector;
}

/* Gives 0 or an errno value. */
static int spawn(const json_t *command, Streams streams, pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const int sources[] = {streams.input, streams.output, streams.errors};
    for (int target = 0; target < (int)PB_COUNT(sources); target++)
        if (sources[target] != SAME_STREAM)
            posix_spawn_file_actions_adddup2(&actions, sources[target], target);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, streams.own_group ? POSIX_SPAWN_SETPGROUP : 0);

    char **vector = argument_vector(command);
    fflush(stdout);
    int cause = posix_spawnp(id, word_at(command, 0), &actions, &attributes, vector, environ);
    free(vector);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void close_pipe_end(int *end) {
    if (*end >= 0)
        close(*end);
    *end = -1;
}

bool start_process(const json_t *command, Streams streams, Process *process, pb_Error *error) {
    int input[2] = {-1, -1}, output[2] = {-1, -1};
    bool piped = (streams.input != NEW_PIPE || pipe2(input, O_CLOEXEC) == 0) &&
                 (streams.output != NEW_PIPE || pipe2(output, O_CLOEXEC) == 0);
    streams.input = streams.input == NEW_PIPE ? input[0] : streams.input;
    streams.output = streams.output == NEW_PIPE ? output[1] : streams.output;
    *process = (Process){.own_group = streams.own_group, .input = input[1], .output = output[0]};
    int cause = piped ? spawn(command, streams, &process->id) : errno;
    close_pipe_end(&input[0]);
    close_pipe_end(&output[1]);
    if (cause == 0)
        return true;
    close_pipe_end(&process->input);
    close_pipe_end(&process->output);
    process->id = 0;
    return pb_Fail(error, PB_RUN_FAILED, "cannot start %s: %s", word_at(command, 0),
                   strerror(cause));
}

/* Output that is being cut into lines. */
typedef struct {
    LineHandler *handle;
    void *context;
    char *text;
    size_t length, capacity;
} Lines;

static void end_line(Lines *lines) {
    lines->text[lines->length] = '\0';
    lines->handle(lines->text, lines->context);
    lines->length = 0;
}

/* Gives false at the end of the output, or of the memory for it. */
static bool read_lines(int pipe, Lines *lines) {
    char chunk[8192];
    ssize_t count = read(pipe, chunk, sizeof(chunk));
    if (lines->length + sizeof(chunk) >= lines->capacity) {
        lines->capacity = 2 * (lines->length + sizeof(chunk));
        char *larger = realloc(lines->text, lines->capacity);
        if (!larger)
            return false;
        lines->text = larger;
    }
    for (ssize_t i = 0; i < count; i++) {
        if (chunk[i] == '\n')
            end_line(lines);
        else
            lines->text[lines->length++] = chunk[i];
    }
    return count > 0;
}

static bool has_ended(const Process *process) {
    siginfo_t info = {};
    return waitid(P_PID, (id_t)process->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* Reads until the output ends or, as a stray child may keep that open, until the process has ended
 * and is silent. Gives false if interrupted or out of time before that. */
static bool follow(Process *process, double timeout, Lines *lines) {
    double start = pb_Now();
    while (!interrupted && !process->timed_out) {
        bool ended = has_ended(process);
        struct pollfd output = {process->output, POLLIN, 0};
        int ready = poll(&output, 1, ended ? 0 : TICK_MS);
        if (ready > 0 ? !read_lines(process->output, lines) : ended)
            return true;
        process->timed_out = timeout > 0 && pb_Now() - start > timeout && !has_ended(process);
    }
    return false;
}

static void stop(const Process *process) {
    /* Builds and Python tools share our group, and get the chance to clear up after themselves. */
    if (process->own_group)
        kill(-process->id, SIGKILL);
    else
        kill(process->id, SIGINT);
}

static bool reap(Process *process, pb_Error *error) {
    int status = 0;
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        stop(process);
    process->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    close_pipe_end(&process->input);
    close_pipe_end(&process->output);
    return check_not_interrupted(error);
}

bool finish_process(Process *process, double timeout, LineHandler *handle, void *context,
                    pb_Error *error) {
    Lines lines = {handle, context, nullptr, 0, 0};
    if (!follow(process, timeout, &lines))
        stop(process);
    else if (lines.length > 0)
        end_line(&lines);
    free(lines.text);
    return reap(process, error);
}

bool run_process(const json_t *command, Streams streams, int *status, pb_Error *error) {
    Process process;
    if (!start_process(command, streams, &process, error) || !reap(&process, error))
        return false;
    *status = process.status;
    return true;
}

int open_log() {
    return memfd_create("errors", MFD_CLOEXEC);
}

Phrase read_log(int log) {
    Phrase tail = {""};
    off_t start = lseek(log, 0, SEEK_END) - (off_t)sizeof(tail.text) + 1;
    ssize_t length = pread(log, tail.text, sizeof(tail.text) - 1, PB_MAX(start, 0));
    while (length > 0 && strchr("\r\n", tail.text[length - 1]))
        tail.text[--length] = '\0';
    close(log);
    return tail;
}
