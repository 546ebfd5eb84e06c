/* What a command declares, and the arguments that it is then given. */
#ifndef RUNNER_COMMAND_H
#define RUNNER_COMMAND_H

#include "words.h"

typedef struct {
    const char *name;
    const char *value; /* What its value is called; null if it takes none. */
    const char *help;
    char letter;    /* Its short form, or 0. */
    bool passed_on; /* To the executable. */
} Option;

/* The options that several commands take, ending in one with no name, and some groups of them. */
extern const Option shared_options[];
#define HOST_OPTIONS "host remote-dir remote-env "
#define DEVICE_OPTIONS "device platform no-cache "
#define KERNEL_OPTIONS "build-options kernel binary builtin "
#define PROBLEM_OPTIONS "seed pattern "
#define TIMING_OPTIONS "samples clock cold burst "
#define CASE_OPTIONS                                                                               \
    DEVICE_OPTIONS KERNEL_OPTIONS PROBLEM_OPTIONS TIMING_OPTIONS                                   \
        "settings no-check guard band-rows no-limit label "

typedef struct Command Command;

typedef struct {
    const Command *command;
    json_t *operands;
    json_t *options; /* For each name, the list of values given; "" where it takes none. */
} Arguments;

struct Command {
    const char *name;
    const char *operands; /* As `help` shows them. */
    int least, most;      /* How many operands it takes. */
    const char *summary;
    const Option *options;  /* Its own, ending in one with no name; or null. */
    const char *shared;     /* Names of the shared options that it takes; or null. */
    bool benchmark_options; /* Whether it passes on any other `--name VALUE`. */
    bool in_python;         /* Whether every word is an operand, for a Python tool to parse. */
    bool (*run)(const Arguments *arguments, pb_Error *error);
};

/* Ending in null. */
extern const Command *const commands[];

/* Null on PB_BAD_USAGE. */
const Command *find_command(const char *name, pb_Error *error);

/* The options that a command takes, ending in null. */
enum { MAX_OPTIONS = 48 };
typedef struct {
    const Option *items[MAX_OPTIONS];
} OptionList;
OptionList list_options(const Command *command);
const Option *find_option(const Command *command, const char *name);

Arguments new_arguments(const Command *command);
void free_arguments(Arguments *arguments);

/* Adds words to the arguments. Fails with PB_BAD_USAGE. */
bool parse_arguments(Arguments *arguments, const json_t *words, pb_Error *error);

/* Fills in the options in $PARBOIL_OPTIONS that the command takes and was not given. */
bool add_default_options(Arguments *arguments, pb_Error *error);

/* These give null where there is none. An option's last value counts. */
const char *operand(const Arguments *arguments, size_t index);
const char *option(const Arguments *arguments, const char *name);

/* The items of all its values, for an option that can be repeated or given as a,b,c. */
json_t *option_items(const Arguments *arguments, const char *name);

/* A new object with the value of each option for the executable; true where it takes none. */
json_t *passed_options(const Arguments *arguments);

/* Each leaves `value` as it is if the option was not given. */
bool count_option(const Arguments *arguments, const char *name, int most, int *value,
                  pb_Error *error);
bool positive_option(const Arguments *arguments, const char *name, double *value, pb_Error *error);

/* Tells the user something on standard error. */
void warn(const char *format, ...) PB_PRINTF(1, 2);

/* Gives a command its exit status, where all that needs saying has been said. */
bool end_with(int status, pb_Error *error);

/* The status for several runs: a mismatch, else a failure, else done; or skipped if all were. */
pb_Status combine_statuses(pb_Status first, pb_Status second);

#endif
