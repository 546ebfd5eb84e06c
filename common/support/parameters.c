/* This cannot use getopt_long, which has to know every option: the rest belong to the caller. */
#include "support/parameters.h"

#include <stdlib.h>
#include <string.h>

/* Splits at commas into a list that ends in null. */
static char **split_files(char *list) {
    char **files = (char **)calloc(list ? strlen(list) + 2 : 1, sizeof *files);
    for (char **file = files; files && list; file++)
        *file = strdup(strsep(&list, ","));
    return files;
}

/* If argv[*next] is this option, moves past it and its value, and keeps that in `value`. */
static bool take_option(const char *name, char **value, int argc, char **argv, int *next,
                        const char **lacking) {
    const char *word = argv[*next];
    size_t length = strlen(name);
    bool joined = name[1] == '-' && strncmp(word, name, length) == 0 && word[length] == '=';
    if (!joined && strcmp(word, name) != 0)
        return false;
    const char *given = joined ? word + length + 1 : ++*next < argc ? argv[*next] : "";
    if (!*given)
        *lacking = name;
    free(*value);
    *value = strdup(given);
    return true;
}

struct pb_Parameters *pb_TakeParameters(int *argc, char **argv, pb_Error *error) {
    struct pb_Parameters *parameters = calloc(1, sizeof *parameters);
    if (!parameters) {
        pb_SetError(error, PB_RUN_FAILED, "out of memory");
        return nullptr;
    }
    char *inputs = nullptr;
    const char *lacking = nullptr;
    int kept = 1, next = 1;
    for (; next < *argc && strcmp(argv[next], "--") != 0; next++)
        if (!take_option("-i", &inputs, *argc, argv, &next, &lacking) &&
            !take_option("-o", &parameters->outFile, *argc, argv, &next, &lacking) &&
            !take_option("--device", &parameters->device, *argc, argv, &next, &lacking) &&
            !take_option("--platform", &parameters->platform, *argc, argv, &next, &lacking))
            argv[kept++] = argv[next];
    while (++next < *argc)
        argv[kept++] = argv[next];
    if (kept < *argc) {
        argv[kept] = nullptr;
        *argc = kept;
    }
    parameters->inpFiles = split_files(inputs);
    free(inputs);
    if (!lacking)
        return parameters;
    pb_SetError(error, PB_BAD_USAGE, "%s needs a value", lacking);
    pb_FreeParameters(parameters);
    return nullptr;
}

struct pb_Parameters *pb_ReadParameters(int *argc, char **argv) {
    pb_Error error;
    struct pb_Parameters *parameters = pb_TakeParameters(argc, argv, &error);
    if (!parameters)
        fprintf(stderr, "%s: %s\n", argv[0], error.message);
    return parameters;
}

int pb_Parameters_CountInputs(const struct pb_Parameters *parameters) {
    int count = 0;
    while (parameters->inpFiles && parameters->inpFiles[count])
        count++;
    return count;
}

void pb_FreeParameters(struct pb_Parameters *parameters) {
    if (!parameters)
        return;
    for (int index = pb_Parameters_CountInputs(parameters) - 1; index >= 0; index--)
        free(parameters->inpFiles[index]);
    free((void *)parameters->inpFiles);
    free(parameters->outFile);
    free(parameters->platform);
    free(parameters->device);
    free(parameters);
}
