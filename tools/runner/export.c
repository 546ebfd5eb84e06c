#include "lib/jobs.h"
#include "support/files.h"

/* The executable checks the folder too, but one on a host cannot see it. */
static bool export(const Arguments *arguments, pb_Error *error) {
    Names names = case_names(arguments);
    names.job = "export";
    const char *folder = option(arguments, "output");
    return (!folder || pb_CheckFolderFree(folder, error)) && perform_task(names, arguments, error);
}

static const Option options[] = {
    {"output", "FOLDER", "Where to write: a new or empty folder", 'o', true},
    {},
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
