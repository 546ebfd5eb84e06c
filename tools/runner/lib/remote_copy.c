/* Copying to and from a host. */
#include "remote.h"

#include "datasets.h"
#include "support/dataset.h"
#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A copy gets its name only once it is whole, so one that exists can be trusted. */
static const char receive_script[] =
    "test -e \"$1\" && exit\n"
    "mkdir -p \"${1%/*}\" && cat >\"$1.$$\" && test $(wc -c <\"$1.$$\") -eq \"$2\" &&\n"
    "chmod u+x \"$1.$$\" && mv \"$1.$$\" \"$1\" || { rm -f \"$1.$$\"; exit 1; }";

static const char list_script[] = "if test -d \"$1\"; then cd \"$1\" && ls; "
                                  "elif test -e \"$1\"; then echo .; fi";

static void add_line(const char *line, void *lines) {
    ADD_WORDS(lines, line);
}

/* Runs a step of copying `path`. Where its output is a new pipe, the lines are added to `lines`. */
static bool run_there(const Remote *remote, const json_t *words, Streams streams, json_t *lines,
                      const char *path, pb_Error *error) {
    json_auto_t *command = remote_command(remote, words);
    Process process;
    streams.errors = open_log();
    bool ok = start_process(command, streams, &process, error) &&
              finish_process(&process, 0, add_line, lines, error);
    Phrase complaint = read_log(streams.errors);
    return ok && (process.status == 0 ||
                  pb_Fail(error, PB_RUN_FAILED, "cannot copy %s between here and %s: %s", path,
                          remote->host, complaint.text));
}

static bool send_as(Remote *remote, const char *here, const char *there, pb_Error *error) {
    int file = open(here, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return pb_Fail(error, PB_BAD_INPUT, "cannot read %s: %s", here, strerror(errno));
    struct stat status = {};
    fstat(file, &status);
    json_auto_t *words = NEW_WORDS("sh", "-c", receive_script, "sh", there,
                                   make_path("%jd", (intmax_t)status.st_size).text);
    bool ok = run_there(remote, words, (Streams){file, NEW_PIPE, 0, false}, nullptr, here, error);
    close(file);
    if (ok)
        set_text(remote->copies, here, there);
    return ok;
}

static const char *find_copy(const Remote *remote, const char *here) {
    return json_string_value(json_object_get(remote->copies, here));
}

const char *send_file(Remote *remote, const char *path, pb_Error *error) {
    uint64_t digest = 0;
    if (!find_copy(remote, path) && digest_file(path, &digest, error)) {
        Path there = make_path("%s/%016" PRIx64 "/%s", remote->folder.text, digest, basename(path));
        send_as(remote, path, there.text, error);
    }
    return find_copy(remote, path);
}

static bool send_member(Remote *remote, const char *folder, const char *path, const char *there,
                        pb_Error *error) {
    size_t length = strlen(folder);
    if (strncmp(path, folder, length) != 0 || path[length] != '/' || strstr(path + length, "/../"))
        return pb_Fail(
            error, PB_BAD_INPUT,
            "--host cannot copy %s with its dataset; put it, or a link to it, in %s/input", path,
            folder);
    return send_as(remote, path, make_path("%s%s", there, path + length).text, error);
}

const char *send_dataset(Remote *remote, const char *folder, pb_Error *error) {
    if (find_copy(remote, folder))
        return find_copy(remote, folder);
    pb_Dataset files;
    uint64_t digest = 0;
    if (!pb_ReadDataset(folder, &files, error) || !digest_dataset(folder, &digest, error))
        return nullptr;

    Path there = make_path("%s/%016" PRIx64, remote->folder.text, digest);
    Path description = make_path("%s/input/DESCRIPTION", folder);
    bool ok = send_member(remote, folder, description.text, there.text, error) &&
              (!files.golden[0] || send_member(remote, folder, files.golden, there.text, error));
    for (int i = 0; ok && i < files.input_count; i++)
        ok = send_member(remote, folder, files.inputs[i], there.text, error);
    if (ok)
        set_text(remote->copies, folder, there.text);
    return find_copy(remote, folder);
}

static bool check_not_sent(const Remote *remote, const char *here, pb_Error *error) {
    const char *sent;
    json_t *there;
    json_object_foreach(remote->copies, sent, there) {
        if (pb_IsSameFile(sent, here))
            return pb_Fail(error, PB_BAD_USAGE,
                           "%s is one of this case's own files; write to another path", here);
    }
    return true;
}

static bool fetch_file(const Remote *remote, const char *there, const char *here, pb_Error *error) {
    json_auto_t *words = NEW_WORDS("cat", there);
    pb_Draft draft = {};
    bool ok = check_not_sent(remote, here, error) && pb_OpenDraft(here, &draft, error) &&
              run_there(remote, words, (Streams){NEW_PIPE, fileno(draft.stream), 0, false}, nullptr,
                        here, error) &&
              pb_CommitDraft(&draft, error);
    pb_DiscardDraft(&draft);
    return ok;
}

bool fetch(const Remote *remote, const char *there, const char *here, pb_Error *error) {
    json_auto_t *words = NEW_WORDS("sh", "-c", list_script, "sh", there), *names = json_array();
    if (!run_there(remote, words, (Streams){NEW_PIPE, NEW_PIPE, 0, false}, names, here, error))
        return false;
    if (has_word(names, "."))
        return fetch_file(remote, there, here, error);

    const char *name;
    FOR_EACH_WORD(name, names) {
        if (!pb_MakeFolders(here))
            return pb_Fail(error, PB_BAD_INPUT, "cannot make %s: %s", here, strerror(errno));
        if (!fetch_file(remote, make_path("%s/%s", there, name).text,
                        make_path("%s/%s", here, basename(name)).text, error))
            return false;
    }
    return true;
}
