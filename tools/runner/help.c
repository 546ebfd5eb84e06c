#include "lib/python.h"
#include "lib/table.h"

static void print_commands() {
    json_auto_t *table = json_array();
    for (const Command *const *command = commands; *command; command++)
        ADD_WORDS(add_row(table), (*command)->name, (*command)->summary);
    puts("usage: parboil COMMAND [ARGUMENTS]\n");
    print_table(table, "  ", "ll", false);
    puts("\nTry `parboil run sad opencl_tuned default`, or `parboil help COMMAND`.");
}

static void print_usage(const Command *command) {
    json_auto_t *table = json_array();
    OptionList list = list_options(command);
    for (const Option **item = list.items; *item; item++) {
        const Option *known = *item;
        json_t *row = add_row(table);
        add_cell(row, "%s--%s %s", known->letter ? (char[]){'-', known->letter, ',', ' ', 0} : "",
                 known->name, known->value ? known->value : "");
        ADD_WORDS(row, known->help);
    }
    printf("usage: parboil %s%s%s%s%s\n\n%s.\n%s", command->name, command->operands[0] ? " " : "",
           command->operands, list.items[0] ? " [options]" : "",
           command->benchmark_options ? " [-- benchmark options]" : "", command->summary,
           list.items[0] ? "\n" : "");
    print_table(table, "  ", "ll", false);
    if (command->benchmark_options)
        puts("\n`parboil describe BENCHMARK` lists its versions, datasets and options.");
}

static bool help(const Arguments *arguments, pb_Error *error) {
    if (!operand(arguments, 0)) {
        print_commands();
        return true;
    }
    const Command *command = find_command(operand(arguments, 0), error);
    if (!command)
        return false;
    if (command->in_python) {
        json_auto_t *words = NEW_WORDS(command->name, "--help");
        return hand_over_to_python(words, arguments, 1, error);
    }
    print_usage(command);
    return true;
}

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .most = 1,
    .summary = "Show the commands, or one command's options",
    .run = help,
};
