#include "lib/jobs.h"

/* An executable on a host cannot see the folder here, which must be new or empty. */
static bool check_folder(const char *folder, pb_Error *error) {
    json_auto_t *names = json_array();
    add_names(names, folder, "");
    return !word_at(names, 0) ||
           pb_Fail(error, PB_BAD_USAGE,
                   "%s already holds %s; export overwrites nothing, so give a new or empty folder",
                   folder, word_at(names, 0));
}

static bool export(const Arguments *arguments, pb_Error *error) {
    Names names = case_names(arguments);
    names.job = "export";
    const char *folder = option(arguments, "output");
    return (!folder || check_folder(folder, error)) && perform_task(names, arguments, error);
}

static const Option options[] = {
    {"output", "FOLDER", "Where to write: a new or empty folder", 'o', true},
    {0},
};

const Command export_command = {
    .name = "export",
    .operands = CASE_OPERANDS " -o FOLDER",
    .least = 3,
    .most = 4,
    .summary = "Write a case's kernel, with a standalone program that runs it",
    .options = options,
    .shared = HOST_OPTIONS DEVICE_OPTIONS PROBLEM_OPTIONS
    "settings build-options kernel samples clock guard band-rows verbose json",
    .benchmark_options = true,
    .run = export,
};
