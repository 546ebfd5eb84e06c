/* The runner: finds the command, which is in a file of its name, and parses its arguments. */
#include "lib/command.h"
#include "lib/process.h"
#include "lib/tree.h"
#include "support/files.h"

#include <stdlib.h>

extern const Command list_command, describe_command, devices_command, run_command, peak_command,
    batch_command, compare_command, report_command, check_command, tune_command, export_command,
    dataset_command, compare_output_command, compile_command, clean_command, debug_command,
    help_command;

const Command *const commands[] = {
    &list_command,           &describe_command, &devices_command, &run_command,
    &peak_command,           &batch_command,    &compare_command, &report_command,
    &check_command,          &tune_command,     &export_command,  &dataset_command,
    &compare_output_command, &compile_command,  &clean_command,   &debug_command,
    &help_command,           nullptr,
};

const Command *find_command(const char *name, pb_Error *error) {
    json_auto_t *names = json_array();
    for (const Command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        ADD_WORDS(names, (*command)->name);
    }
    pb_SetError(error, PB_BAD_USAGE, "unknown command \"%s\"; there are: %s", name,
                join_words(names).text);
    return nullptr;
}

static bool read_arguments(Arguments *arguments, json_t *words, pb_Error *error) {
    const Command *command = arguments->command;
    if (command->in_python)
        return json_array_extend(arguments->operands, words) == 0;
    if (!parse_arguments(arguments, words, error) || !add_default_options(arguments, error))
        return false;
    int count = (int)json_array_size(arguments->operands);
    return (count >= command->least && count <= command->most) ||
           pb_Fail(error, PB_BAD_USAGE, "too %s arguments; usage: parboil %s %s",
                   count < command->least ? "few" : "many", command->name, command->operands);
}

static bool obey(const Command *command, json_t *words, pb_Error *error) {
    Arguments arguments = new_arguments(command);
    bool ok = read_arguments(&arguments, words, error);
    /* Those defaults are now among the options, so executables must not apply them again. */
    if (!command->in_python)
        unsetenv("PARBOIL_OPTIONS");
    ok = ok && command->run(&arguments, error);
    free_arguments(&arguments);
    return ok;
}

static bool dispatch(const char *name, json_t *words, pb_Error *error) {
    bool asks_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const Command *command = asks_help ? &help_command : find_command(name, error);
    if (!command)
        return false;
    if (command->in_python || !(has_word(words, "--help") || has_word(words, "-h")))
        return obey(command, words, error);
    json_auto_t *topic = NEW_WORDS(command->name);
    return obey(&help_command, topic, error);
}

int main(int argc, char **argv) {
    prepare_for_children();
    json_auto_t *words = add_words(json_array(), (const char *const *)argv + PB_MIN(argc, 2));
    pb_Error error;
    bool ok = find_root(&error) && dispatch(argc > 1 ? argv[1] : "help", words, &error) &&
              check_not_interrupted(&error) && pb_FlushOutput(&error);
    remove_scratch();
    if (!ok && error.message[0])
        warn("%s", error.message);
    return ok ? PB_DONE : (int)error.status;
}
