/* Suites: files of batch's options. Those before the first [section] apply to every section. */
#include "batch.h"

#include "support/files.h"

#include <ctype.h>
#include <stdlib.h>

/* These hold for a whole batch, so they belong on the command line. */
#define WHOLE_BATCH_OPTIONS                                                                        \
    HOST_OPTIONS "suite device platform label output resume repeat shard timeout json"

static bool find_suite(const char *name, Path *path, pb_Error *error) {
    json_auto_t *names = json_array();
    add_names(names, in_root("suites").text, ".suite");
    *path = has_word(names, name) ? in_root("suites/%s.suite", name) : make_path("%s", name);
    return path_exists(path->text) ||
           pb_Fail(error, PB_BAD_USAGE, "there is no suite \"%s\"; give a file, or one of: %s",
                   name, join_words(names).text);
}

/* As strsep, for lines that end in LF, CRLF or CR. */
static char *next_line(char **rest) {
    const char *end = *rest ? *rest + strcspn(*rest, "\r\n") : "";
    bool is_pair = strncmp(end, "\r\n", 2) == 0;
    char *line = strsep(rest, "\r\n");
    if (is_pair)
        ++*rest;
    return line;
}

static void cut_comment(char *line) {
    char *mark = strchr(line, '#');
    while (mark && mark > line && !isblank((unsigned char)mark[-1]))
        mark = strchr(mark + 1, '#');
    if (mark)
        *mark = '\0';
}

static bool parse_line(const char *line, Arguments *section, pb_Error *error) {
    json_auto_t *words = json_array();
    if (!pb_SplitArguments(line, words))
        return pb_Fail(error, PB_BAD_INPUT, "a quote is left open");
    if (!parse_arguments(section, words, error))
        return false;
    if (operand(section, 0))
        return pb_Fail(error, PB_BAD_INPUT,
                       "\"%s\" is no option; lists take no spaces, and comments start with #",
                       operand(section, 0));
    const char *name;
    json_t *values;
    json_object_foreach(section->options, name, values) {
        if (pb_FindWord(WHOLE_BATCH_OPTIONS, name) >= 0)
            return pb_Fail(error, PB_BAD_INPUT, "--%s belongs on the command line", name);
    }
    return true;
}

/* Adds the options before the first section to `sections`, and then each section's. */
static bool read_suite(const char *path, const Command *command, json_t *sections,
                       pb_Error *error) {
    char *text = pb_ReadText(path, error);
    if (!text)
        return false;
    Arguments section = new_arguments(command);
    json_array_append(sections, section.options);
    bool ok = true;
    int number = 0;
    for (char *rest = text, *line; ok && (line = next_line(&rest));) {
        number++;
        cut_comment(line);
        line += strspn(line, " \t");
        if (line[0] == '[') {
            free_arguments(&section);
            section = new_arguments(command);
            json_array_append(sections, section.options);
            line += strcspn(line, "]");
            line += line[0] == ']';
        }
        ok = parse_line(line, &section, error);
    }
    bool is_empty = json_array_size(sections) == 1 && json_object_size(section.options) == 0;
    free_arguments(&section);
    free(text);
    if (!ok)
        return pb_Fail(error, PB_BAD_INPUT, "%s:%d: %s", path, number, error->message);
    return !is_empty || pb_Fail(error, PB_BAD_INPUT,
                                "%s chooses no cases; write options such as --benchmark sad", path);
}

/* Later options replace earlier ones. That goes for each swept name on its own, and an option and a
 * sweep of the same name replace one another. */
static void override(json_t *selection, json_t *options) {
    json_auto_t *sweeps = json_array();
    const char *sweep;
    FOR_EACH_WORD(sweep, json_object_get(selection, "sweep")) {
        if (!json_object_getn(options, sweep, strcspn(sweep, "=")))
            ADD_WORDS(sweeps, sweep);
    }
    json_array_extend(sweeps, json_object_get(options, "sweep"));
    json_object_update(selection, options);
    json_object_set(selection, "sweep", sweeps);
}

json_t *read_selections(const Arguments *arguments, pb_Error *error) {
    const char *name = option(arguments, "suite");
    json_auto_t *sections = json_array();
    Path path;
    if (name && !(find_suite(name, &path, error) &&
                  read_suite(path.text, arguments->command, sections, error)))
        return nullptr;

    json_t *selections = json_array();
    for (size_t index = 1; index < PB_MAX(json_array_size(sections), 2); index++) {
        json_t *selection = json_object();
        override(selection, json_array_get(sections, 0));
        override(selection, json_array_get(sections, index));
        override(selection, arguments->options);
        json_array_append_new(selections, selection);
    }
    return selections;
}
