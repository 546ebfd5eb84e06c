#include "tree.h"

#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAKE_OUT_OF_DATE = 1 };

static Path root, scratch;

Path make_path(const char *format, ...) {
    Path path;
    va_list values;
    va_start(values, format);
    vsnprintf(path.text, sizeof(path.text), format, values);
    va_end(values);
    return path;
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool find_root(pb_Error *error) {
    Path runner = {""};
    if (readlink("/proc/self/exe", runner.text, sizeof(runner.text) - 1) < 0)
        return pb_Fail(error, PB_RUN_FAILED, "cannot read /proc/self/exe: %s", strerror(errno));
    /* The runner is ROOT/build/default/bin/parboil. */
    root = make_path("%s", dirname(dirname(dirname(dirname(runner.text)))));
    return path_exists(in_root("benchmarks").text) ||
           pb_Fail(error, PB_RUN_FAILED,
                   "%s has no benchmarks; link to the runner, or `make install`, "
                   "in place of copying it",
                   root.text);
}

Path in_root(const char *format, ...) {
    Path path = make_path("%s/", root.text);
    size_t length = strlen(path.text);
    va_list values;
    va_start(values, format);
    vsnprintf(path.text + length, sizeof(path.text) - length, format, values);
    va_end(values);
    return path;
}

bool is_installed() {
    return !path_exists(in_root("Makefile").text);
}

void add_names(json_t *names, const char *folder, const char *suffix) {
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        Path name = make_path("%s", entry->d_name);
        char *extension = strrchr(name.text, '.');
        if (extension && strcmp(extension, suffix) == 0)
            *extension = '\0';
        if (entry->d_name[0] != '.' && !has_word(names, name.text) &&
            path_exists(make_path("%s/%s%s", folder, name.text, suffix).text))
            ADD_WORDS(names, name.text);
    }
    closedir(entries);
    sort_words(names);
}

json_t *list_benchmarks() {
    json_t *names = json_array();
    add_names(names, in_root("benchmarks").text, "/DESCRIPTION");
    return names;
}

json_t *list_platforms() {
    json_t *names = json_array();
    if (is_installed())
        add_names(names, in_root("build").text, "/bin");
    else
        add_names(names, in_root("common/platform").text, ".mk");
    return names;
}

static bool check_name(const char *kind, const char *name, const json_t *names, pb_Error *error) {
    return has_word(names, name) || pb_Fail(error, PB_BAD_USAGE, "unknown %s \"%s\"; there are: %s",
                                            kind, name, join_words(names).text);
}

bool check_benchmark(const char *benchmark, pb_Error *error) {
    json_auto_t *names = list_benchmarks();
    return check_name("benchmark", benchmark, names, error);
}

bool check_platform(const char *platform, pb_Error *error) {
    json_auto_t *names = list_platforms();
    return check_name("platform", platform, names, error) ||
           pb_Fail(error, error->status, "%s. If you meant no PLATFORM, see `parboil help COMMAND`",
                   error->message);
}

/* As in ./parboil, builds take a lock, and a target that is up to date does not wait for it. */
bool make_target(const char *platform, const char *target, pb_Error *error) {
    Path setting = make_path("PLATFORM=%s", platform);
    Path jobs = make_path("-j%ld", sysconf(_SC_NPROCESSORS_ONLN));
    json_auto_t *question = NEW_WORDS("make", "-sqC", root.text, setting.text, target);
    json_auto_t *build = NEW_WORDS("flock", in_root("build/lock").text, "make", "-sC", root.text,
                                   jobs.text, setting.text, target);
    Streams streams = {.output = STDERR_FILENO};
    int status;
    if (!run_process(question, streams, &status, error) ||
        (status == MAKE_OUT_OF_DATE && !run_process(build, streams, &status, error)))
        return false;
    return status == 0 || pb_Fail(error, PB_BUILD_FAILED, "could not make %s", target);
}

bool build_executable(const char *benchmark, const char *platform, pb_Error *error) {
    return check_benchmark(benchmark, error) && check_platform(platform, error) &&
           (is_installed() ||
            make_target(platform, make_path("build/%s/bin/%s", platform, benchmark).text, error));
}

Path executable_path(const char *benchmark, const char *platform) {
    return in_root("build/%s/bin/%s", platform, benchmark);
}

const char *scratch_folder(pb_Error *error) {
    if (scratch.text[0])
        return scratch.text;
    const char *parent = getenv("TMPDIR");
    parent = parent && parent[0] ? parent : "/tmp";
    Path folder = make_path("%s/parboil-XXXXXX", parent);
    if (!mkdtemp(folder.text)) {
        pb_SetError(error, PB_BAD_INPUT, "cannot make a folder in %s: %s; set TMPDIR to another",
                    parent, strerror(errno));
        return nullptr;
    }
    scratch = folder;
    return scratch.text;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

void remove_scratch() {
    enum { OPEN_FOLDERS = 8 };
    if (scratch.text[0])
        nftw(scratch.text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
