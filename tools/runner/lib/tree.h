/* The tree that the runner belongs to: a checkout, or an installed copy, which has no Makefile. */
#ifndef RUNNER_TREE_H
#define RUNNER_TREE_H

#include "words.h"

#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} Path;

Path make_path(const char *format, ...) PB_PRINTF(1, 2);
bool path_exists(const char *path);

/* Finds the tree from the runner's own path. The functions below need it. */
bool find_root(pb_Error *error);
Path in_root(const char *format, ...) PB_PRINTF(1, 2);
bool is_installed();

/* Adds each NAME for which FOLDER/NAME`suffix` exists, and sorts the list. */
void add_names(json_t *names, const char *folder, const char *suffix);

json_t *list_benchmarks();
json_t *list_platforms();

/* Both fail with PB_BAD_USAGE, and name those that exist. */
bool check_benchmark(const char *benchmark, pb_Error *error);
bool check_platform(const char *platform, pb_Error *error);

/* Fails with PB_BUILD_FAILED. */
bool make_target(const char *platform, const char *target, pb_Error *error);

/* Checks both names, and brings the executable up to date. */
bool build_executable(const char *benchmark, const char *platform, pb_Error *error);
Path executable_path(const char *benchmark, const char *platform);

/* A private folder that is removed by remove_scratch, as the runner ends. Null on PB_BAD_INPUT. */
const char *scratch_folder(pb_Error *error);
void remove_scratch();

#endif
