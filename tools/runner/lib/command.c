/* Parsing a command's words, and working out its exit status. */
#include "command.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>

/* getopt_long gives OPERAND for an operand, and FIRST_OPTION + i for long option i. */
enum { OPERAND = 1, FIRST_OPTION = 256 };

typedef struct {
    OptionList options;
    char letters[2 * MAX_OPTIONS + 3];
    struct option names[MAX_OPTIONS];
    int count;
    char **words;
} Parser;

Arguments new_arguments(const Command *command) {
    return (Arguments){command, json_array(), json_object()};
}

void free_arguments(Arguments *arguments) {
    json_decref(arguments->operands);
    json_decref(arguments->options);
}

static void add_value(Arguments *arguments, const char *name, const char *value) {
    ADD_WORDS(member(arguments->options, name, json_array), value);
}

static bool refuse_option(const Command *command, const char *word, pb_Error *error) {
    json_auto_t *names = json_array();
    OptionList list = list_options(command);
    for (const Option **item = list.items; *item; item++)
        json_array_append_new(names, json_sprintf("--%s", (*item)->name));
    return pb_Fail(error, PB_BAD_USAGE, "%s does not take %s; its options: %s%s", command->name,
                   word, join_words(names).text,
                   command->benchmark_options ? ", and last the benchmark's own --NAME VALUE" : "");
}

static bool is_shared(const char *name) {
    for (const Option *shared = shared_options; shared->name; shared++)
        if (strcmp(shared->name, name) == 0)
            return true;
    return false;
}

/* Only the executable knows a benchmark's options, but each is --NAME VALUE or --NAME=VALUE. */
static bool parse_benchmark_option(const Parser *parser, Arguments *arguments, const char *name,
                                   pb_Error *error) {
    const Command *command = arguments->command;
    const char *word = parser->words[optind++];
    const char *equals = strchr(word, '=');
    bool too_early = (int)json_array_size(arguments->operands) < command->least;
    if (!command->benchmark_options || is_shared(name) || too_early ||
        (!equals && optind == parser->count))
        return refuse_option(command, word, error);
    add_value(arguments, name, equals ? equals + 1 : parser->words[optind++]);
    return true;
}

static bool parse_next(const Parser *parser, Arguments *arguments, pb_Error *error) {
    const char *word = parser->words[optind];
    if (strcmp(word, "--") == 0) {
        optind++;
        return true;
    }
    if (strncmp(word, "--", 2) == 0) {
        pb_Word name;
        pb_Print(name.text, "%.*s", (int)strcspn(word + 2, "="), word + 2);
        if (!find_option(arguments->command, name.text))
            return parse_benchmark_option(parser, arguments, name.text, error);
    }
    int found = getopt_long(parser->count, parser->words, parser->letters, parser->names, nullptr);
    if (found == OPERAND) {
        ADD_WORDS(arguments->operands, optarg);
        return true;
    }
    if (found == ':')
        return pb_Fail(error, PB_BAD_USAGE, "%s needs a value", word);
    for (int i = 0; parser->options.items[i]; i++) {
        const Option *known = parser->options.items[i];
        if (found == FIRST_OPTION + i || found == known->letter) {
            add_value(arguments, known->name, known->value ? optarg : "");
            return true;
        }
    }
    return refuse_option(arguments->command, word, error);
}

static void start_parser(Parser *parser, const Command *command, const json_t *words) {
    *parser = (Parser){.options = list_options(command), .letters = "-:"};
    for (int i = 0; parser->options.items[i]; i++) {
        const Option *known = parser->options.items[i];
        int takes = known->value ? required_argument : no_argument;
        parser->names[i] = (struct option){known->name, takes, nullptr, FIRST_OPTION + i};
        if (known->letter)
            pb_Append(parser->letters, "%c%s", known->letter, known->value ? ":" : "");
    }
    parser->count = 1 + (int)json_array_size(words);
    parser->words = calloc((size_t)parser->count + 1, sizeof(char *));
    parser->words[0] = (char *)command->name;
    for (int i = 1; i < parser->count; i++)
        parser->words[i] = (char *)word_at(words, (size_t)i - 1);

    /* A call on no arguments makes getopt start afresh, and leaves optind at the first word. */
    optind = 0;
    getopt_long(1, parser->words, parser->letters, parser->names, nullptr);
}

bool parse_arguments(Arguments *arguments, const json_t *words, pb_Error *error) {
    Parser parser;
    start_parser(&parser, arguments->command, words);
    bool ok = true;
    while (ok && optind < parser.count)
        ok = parse_next(&parser, arguments, error);
    free(parser.words);
    return ok;
}

static bool parse_defaults(const char *text, Arguments *defaults, pb_Error *error) {
    json_auto_t *words = json_array();
    if (!pb_SplitArguments(text, words))
        return pb_Fail(error, PB_BAD_USAGE, "PARBOIL_OPTIONS leaves a quote open: %s", text);
    if (!parse_arguments(defaults, words, error))
        return pb_Fail(error, PB_BAD_USAGE, "in PARBOIL_OPTIONS, %s", error->message);
    if (operand(defaults, 0))
        return pb_Fail(error, PB_BAD_USAGE, "PARBOIL_OPTIONS holds \"%s\", which is no option",
                       operand(defaults, 0));
    return true;
}

bool add_default_options(Arguments *arguments, pb_Error *error) {
    static const Command any = {"run", .options = shared_options, .benchmark_options = true};
    const Command *command = arguments->command;
    const char *text = getenv("PARBOIL_OPTIONS");
    if (!text || !command->shared)
        return true;

    Arguments defaults = new_arguments(&any);
    bool ok = parse_defaults(text, &defaults, error);
    const char *name;
    json_t *values;
    json_object_foreach(defaults.options, name, values) {
        bool taken =
            is_shared(name) ? find_option(command, name) != nullptr : command->benchmark_options;
        if (taken && !option(arguments, name))
            json_object_set_nocheck(arguments->options, name, values);
    }
    free_arguments(&defaults);
    return ok;
}

void warn(const char *format, ...) {
    char message[sizeof(pb_Error)];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof(message), format, values);
    va_end(values);
    fflush(stdout);
    fputs("parboil: ", stderr);
    pb_PrintPlain(stderr, message);
    fputc('\n', stderr);
}

bool end_with(int status, pb_Error *error) {
    *error = (pb_Error){.status = (pb_Status)status};
    return status == PB_DONE;
}

static int severity(pb_Status status) {
    return status == PB_SKIPPED ? 0 : status == PB_DONE ? 1 : status == PB_MISMATCH ? 3 : 2;
}

pb_Status combine_statuses(pb_Status first, pb_Status second) {
    return severity(second) > severity(first) ? second : first;
}
