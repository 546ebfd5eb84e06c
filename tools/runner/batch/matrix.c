/* The matrix of cases: benchmarks, datasets, versions and sweeps, crossed. */
#include "batch.h"

#include "support/record.h"

#include <stdlib.h>

enum { MAX_CASES = 100000 };

#define OPENCL_OPTIONS KERNEL_OPTIONS "settings guard band-rows clock no-limit"

/* One selection, as it is worked through. A name that some of its benchmarks lack is left out for
 * those; one that all lack is an error. */
typedef struct {
    Matrix *matrix;
    const Arguments *arguments;
    json_t *benchmarks;
    json_t *axes;  /* For each option or setting, its values. */
    json_t *swept; /* Names. */
    json_t *known_versions, *known_options;
} Selection;

static json_t *description_of(const Selection *selection, const char *benchmark) {
    return json_object_get(selection->matrix->descriptions, benchmark);
}

static void add_names_in(json_t *names, const json_t *description, const char *list) {
    json_auto_t *more = names_in(description, list);
    const char *name;
    FOR_EACH_WORD(name, more) {
        add_items(names, name);
    }
}

static bool choose_benchmarks(Selection *selection, pb_Error *error) {
    selection->benchmarks = option(selection->arguments, "benchmark")
                                ? option_items(selection->arguments, "benchmark")
                                : list_benchmarks();
    const char *name;
    FOR_EACH_WORD(name, selection->benchmarks) {
        if (!description_of(selection, name) &&
            json_object_set_new(selection->matrix->descriptions, name,
                                describe_benchmark(name, error)) != 0)
            return false;
        add_names_in(selection->known_versions, description_of(selection, name), "versions");
        add_names_in(selection->known_options, description_of(selection, name), "options");
    }
    json_auto_t *versions = option_items(selection->arguments, "version");
    FOR_EACH_WORD(name, versions) {
        if (!has_word(selection->known_versions, name))
            return pb_Fail(
                error, PB_UNKNOWN_VERSION, "there is no version \"%s\" of %s; there are: %s", name,
                join_words(selection->benchmarks).text, join_words(selection->known_versions).text);
    }
    return true;
}

static bool add_sweep(Selection *selection, const char *sweep, pb_Error *error) {
    const char *equals = strchr(sweep, '=');
    if (!equals || equals == sweep || !equals[1])
        return pb_Fail(error, PB_BAD_USAGE, "--sweep takes NAME=a,b,c, not \"%s\"", sweep);
    Path name = make_path("%.*s", (int)(equals - sweep), sweep);
    const Option *known = find_option(selection->arguments->command, name.text);
    if (known && !(known->passed_on && known->value))
        return pb_Fail(error, PB_BAD_USAGE,
                       "--%s cannot be swept; sweep a benchmark's option or a setting", name.text);
    json_object_del(selection->axes, name.text);
    add_items(member(selection->axes, name.text, json_array), equals + 1);
    add_items(selection->swept, name.text);
    if (!known && !has_word(selection->known_options, name.text))
        add_items(selection->matrix->settings, name.text);
    return true;
}

static bool choose_axes(Selection *selection, pb_Error *error) {
    const Arguments *arguments = selection->arguments;
    json_auto_t *options = passed_options(arguments);
    const char *name, *sweep;
    json_t *value;
    json_object_foreach(options, name, value) {
        if (!find_option(arguments->command, name) && !has_word(selection->known_options, name))
            return pb_Fail(error, PB_BAD_USAGE,
                           "--%s is no option of batch (see `parboil help batch`), nor of %s: %s",
                           name, join_words(selection->benchmarks).text,
                           join_words(selection->known_options).text);
        json_array_append(member(selection->axes, name, json_array), value);
    }
    FOR_EACH_WORD(sweep, json_object_get(arguments->options, "sweep")) {
        if (!add_sweep(selection, sweep, error))
            return false;
    }
    return true;
}

/* Where a name's value goes in a case, or null if it does not apply to the case. */
static json_t *destination(const Selection *selection, const Case *item, const char *name) {
    if (find_option(selection->arguments->command, name))
        return item->opencl || pb_FindWord(OPENCL_OPTIONS, name) < 0 ? item->options : nullptr;
    if (!has_word(selection->known_options, name))
        return item->opencl ? item->settings : nullptr;
    json_auto_t *own = names_in(description_of(selection, item->benchmark), "options");
    return has_word(own, name) ? item->options : nullptr;
}

/* Adds a copy of `item` for each combination of the axes from `axis` on. */
static bool cross(const Selection *selection, const Case *item, void *axis, pb_Error *error) {
    Matrix *matrix = selection->matrix;
    if (!axis) {
        if (matrix->count == MAX_CASES)
            return pb_Fail(error, PB_BAD_USAGE, "that makes over %d cases; sweep fewer values",
                           MAX_CASES);
        Case *copy = &matrix->cases[matrix->count++];
        *copy = *item;
        copy->options = json_copy(item->options);
        copy->settings = json_copy(item->settings);
        copy->shown = json_incref(item->shown);
        return true;
    }
    const char *name = json_object_iter_key(axis);
    void *next = json_object_iter_next(selection->axes, axis);
    json_t *target = destination(selection, item, name), *value;
    if (!target)
        return cross(selection, item, next, error);
    size_t index;
    json_array_foreach(json_object_iter_value(axis), index, value) {
        json_object_set_nocheck(target, name, value);
        if (!cross(selection, item, next, error))
            return false;
    }
    return true;
}

static bool add_versions(const Selection *selection, const char *benchmark, const Input *input,
                         pb_Error *error) {
    json_auto_t *wanted = option_items(selection->arguments, "version");
    json_auto_t *shown = json_copy(selection->swept);
    json_array_extend(shown, selection->known_options);
    size_t index;
    json_t *description = description_of(selection, benchmark), *version;
    json_array_foreach(pb_Field(description, "versions"), index, version) {
        json_auto_t *options = json_object(), *settings = json_object();
        Case item = {pb_TextField(description, "name"),
                     pb_TextField(version, "name"),
                     json_is_true(pb_Field(version, "opencl")),
                     input,
                     options,
                     settings,
                     shown};
        if ((!word_at(wanted, 0) || has_word(wanted, item.version)) &&
            !cross(selection, &item, json_object_iter(selection->axes), error))
            return false;
    }
    return true;
}

static const Input *find_input(const Selection *selection, const char *benchmark, const char *name,
                               pb_Error *error) {
    Matrix *matrix = selection->matrix;
    Path key = make_path("%s %s", benchmark, name);
    const json_t *place = json_object_get(matrix->input_places, key.text);
    if (place)
        return matrix->inputs[json_integer_value(place)];

    Input input = {};
    if (!find_dataset(benchmark, name, !option(selection->arguments, "no-cache"), &input.dataset,
                      error))
        return nullptr;
    /* A damaged dataset fails its own cases, and not the whole batch. */
    if (input.dataset.folder.text[0])
        digest_dataset(input.dataset.folder.text, &input.digest, &(pb_Error){});
    size_t count = json_object_size(matrix->input_places);
    matrix->inputs = reallocarray((void *)matrix->inputs, count + 1, sizeof(Input *));
    matrix->inputs[count] = malloc(sizeof(Input));
    *matrix->inputs[count] = input;
    json_object_set_new_nocheck(matrix->input_places, key.text, json_integer((json_int_t)count));
    return matrix->inputs[count];
}

static bool add_dataset(const Selection *selection, const char *name, pb_Error *error) {
    bool found = false;
    const char *benchmark;
    FOR_EACH_WORD(benchmark, selection->benchmarks) {
        const Input *input = find_input(selection, benchmark, name, error);
        if (input ? !add_versions(selection, benchmark, input, error)
                  : error->status != PB_UNKNOWN_DATASET)
            return false;
        found |= input != nullptr;
    }
    return found;
}

static bool is_dataset(const Selection *selection, const char *text) {
    bool found = path_exists(text);
    const char *benchmark;
    FOR_EACH_WORD(benchmark, selection->benchmarks) {
        json_auto_t *names = list_datasets(benchmark);
        found |= has_word(names, text);
    }
    return found;
}

/* A dataset's own name or path may hold commas. */
static bool add_datasets(const Selection *selection, pb_Error *error) {
    json_auto_t *names = json_array();
    const char *name;
    FOR_EACH_WORD(name, json_object_get(selection->arguments->options, "dataset")) {
        if (is_dataset(selection, name))
            ADD_WORDS(names, name);
        else
            add_items(names, name);
    }
    if (!word_at(names, 0))
        ADD_WORDS(names, "default");
    FOR_EACH_WORD(name, names) {
        if (!add_dataset(selection, name, error))
            return false;
    }
    return true;
}

static bool add_selection(Matrix *matrix, const Arguments *arguments, pb_Error *error) {
    json_auto_t *axes = json_object(), *swept = json_array();
    json_auto_t *versions = json_array(), *options = json_array();
    Selection selection = {matrix, arguments, nullptr, axes, swept, versions, options};
    bool ok = choose_benchmarks(&selection, error) && choose_axes(&selection, error) &&
              add_datasets(&selection, error);
    json_decref(selection.benchmarks);
    return ok;
}

bool make_matrix(Matrix *matrix, const Arguments *arguments, pb_Error *error) {
    *matrix = (Matrix){.cases = calloc(MAX_CASES, sizeof(Case)),
                       .descriptions = json_object(),
                       .settings = json_array(),
                       .input_places = json_object()};
    json_auto_t *selections = read_selections(arguments, error);
    size_t index;
    json_t *options;
    json_array_foreach(selections, index, options) {
        if (!add_selection(matrix, &(Arguments){arguments->command, nullptr, options}, error))
            return false;
    }
    return selections != nullptr;
}

void free_matrix(Matrix *matrix) {
    for (size_t index = 0; index < matrix->count; index++) {
        json_decref(matrix->cases[index].options);
        json_decref(matrix->cases[index].settings);
        json_decref(matrix->cases[index].shown);
    }
    for (size_t index = 0; index < json_object_size(matrix->input_places); index++)
        free(matrix->inputs[index]);
    free((void *)matrix->inputs);
    free(matrix->cases);
    json_decref(matrix->descriptions);
    json_decref(matrix->settings);
    json_decref(matrix->input_places);
}
