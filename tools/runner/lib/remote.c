/* The connection to a host. */
#include "remote.h"

#include <stdlib.h>
#include <unistd.h>

/* A socket's path holds 107 bytes, of which ssh adds 17. Without one, each command logs in. */
enum { MAX_SOCKET_FOLDER = 84 };

/* Runs there for as long as we hold its standard input open. */
static const char session_script[] = "mkdir -p -- \"$1\" && cd -- \"$1\" && mkdir \"$2\" || exit\n"
                                     "echo \"ready $PWD\"\n"
                                     "read -r _\n"
                                     "rm -r \"$2\"";

bool remote_open(Remote *remote, const char *host, const char *folder, pb_Error *error) {
    static int count;
    const char *scratch = scratch_folder(error);
    if (!scratch)
        return false;
    folder = folder ? folder : "~/.cache/parboil/remote";
    count++;
    *remote = (Remote){
        .socket = strlen(scratch) <= MAX_SOCKET_FOLDER ? make_path("%s/%d", scratch, count)
                                                       : make_path("none"),
        .folder = make_path("%s", strncmp(folder, "~/", 2) == 0 ? folder + 2 : folder),
        .scratch = make_path("%s-%d", strrchr(scratch, '/') + 1, count),
        .copies = json_object(),
    };
    pb_Print(remote->host, "%s", host);
    return true;
}

/* The host's login shell reads one line, and is replaced by the command. */
static json_t *ssh(const Remote *remote, const char *role, const char *manner,
                   const json_t *words) {
    char *line = pb_JoinArguments(words);
    json_t *command = NEW_WORDS("ssh", "-T", "-S", remote->socket.text, role, manner,
                                "-oControlPersist=no", "-oConnectTimeout=15",
                                "-oServerAliveInterval=15", "--", remote->host, "exec", line);
    free(line);
    return command;
}

json_t *remote_command(const Remote *remote, const json_t *words) {
    return ssh(remote, "-oControlMaster=no", "-oBatchMode=yes", words);
}

static Path read_line(int pipe) {
    Path line = {""};
    char byte;
    while (read(pipe, &byte, 1) == 1 && byte != '\n')
        pb_Append(line.text, "%c", byte);
    return line;
}

static void ignore_line(const char *, void *) {}

static void disconnect(Remote *remote) {
    enum { PATIENCE_SECONDS = 5 };
    pb_Error ignored;
    close(remote->connection.input);
    remote->connection.input = -1;
    finish_process(&remote->connection, PATIENCE_SECONDS, ignore_line, nullptr, &ignored);
    remote->connection.id = 0;
}

static bool start_session(Remote *remote, pb_Error *error) {
    json_auto_t *words =
        NEW_WORDS("sh", "-c", session_script, "sh", remote->folder.text, remote->scratch.text);
    json_auto_t *command = ssh(remote, "-oControlMaster=yes", "-oLogLevel=ERROR", words);
    int log = open_log();
    if (!start_process(command, (Streams){NEW_PIPE, NEW_PIPE, log, false}, &remote->connection,
                       error)) {
        close(log);
        return pb_Fail(error, PB_RUN_FAILED, "%s; --host needs OpenSSH's client", error->message);
    }
    Path greeting = read_line(remote->connection.output);
    if (strncmp(greeting.text, "ready /", strlen("ready /")) == 0) {
        remote->folder = make_path("%s", strchr(greeting.text, '/'));
        remote->scratch = make_path("%s/%s", remote->folder.text, remote->scratch.text);
        close(log);
        return true;
    }
    disconnect(remote);
    Phrase complaint = read_log(log);
    if (!check_not_interrupted(error))
        return false;
    if (remote->connection.status == SSH_FAILED)
        return pb_Fail(error, PB_RUN_FAILED, "cannot reach %s: %s", remote->host, complaint.text);
    if (remote->connection.status != 0)
        return pb_Fail(error, PB_RUN_FAILED, "cannot work on %s: %s; see --remote-dir",
                       remote->host, complaint.text);
    return pb_Fail(error, PB_RUN_FAILED,
                   "the login scripts on %s print \"%s\", which would spoil copies; "
                   "make them print only on a terminal",
                   remote->host, greeting.text);
}

bool remote_connect(Remote *remote, pb_Error *error) {
    if (remote->connection.id == 0 && remote->failure.status == PB_DONE)
        start_session(remote, &remote->failure);
    *error = remote->failure;
    return remote->failure.status == PB_DONE;
}

void remote_close(Remote *remote) {
    if (remote->connection.id)
        disconnect(remote);
    json_decref(remote->copies);
}
