/* A benchmark's own options: from the command line, else the dataset, else the default. */
#include "harness/loader.h"

#include "support/text.h"

typedef struct Form {
    /* The value as records hold it, or null if the text is not of this form. */
    json_t *(*parse)(const struct Form *form, const char *text);
    char description[256];
    int low, high;
    const char *choices;
} Form;

static json_t *parse_integer(const Form *form, const char *text) {
    long long value;
    return pb_ParseInteger(text, form->low, form->high, &value) ? json_integer(value) : nullptr;
}

static json_t *parse_name(const Form *form, const char *text) {
    int index = pb_FindWord(form->choices, text);
    return index < 0 ? nullptr : json_string(pb_WordAt(form->choices, index).text);
}

static json_t *size_value(int width, int height) {
    return json_sprintf("%dx%d", width, height);
}

static json_t *parse_size(const Form *form, const char *text) {
    int width, height;
    return pb_ParseSize(text, form->high, &width, &height) ? size_value(width, height) : nullptr;
}

/* Takes over `usual`, the default. The result belongs to the loader. */
static const json_t *resolve(pb_Problem *problem, const char *name, const Form *form, json_t *usual,
                             pb_Error *error) {
    pb_Loader *loader = problem->loader;
    const char *of_dataset = json_string_value(json_object_get(loader->of_dataset, name));
    const char *given = json_string_value(json_object_get(loader->given, name));
    if (of_dataset) {
        json_decref(usual);
        usual = form->parse(form, of_dataset);
    }
    json_t *value = given ? form->parse(form, given) : json_incref(usual);
    loader->departs |= !json_equal(value, usual);
    json_decref(usual);
    if (!value)
        pb_SetError(error, given ? PB_BAD_USAGE : PB_BAD_INPUT, "--%s%s takes %s, not \"%s\"", name,
                    given ? "" : " in the dataset's `Parameters:`", form->description,
                    given ? given : of_dataset);
    json_object_set_new(loader->in_force, name, value);
    return value;
}

bool pb_HasOption(const pb_Problem *problem, const char *name) {
    const pb_Loader *loader = problem->loader;
    return json_object_get(loader->given, name) || json_object_get(loader->of_dataset, name);
}

bool pb_IntegerOption(pb_Problem *problem, const char *name, int low, int high, int *value,
                      pb_Error *error) {
    Form form = {parse_integer, .low = low, .high = high};
    pb_Print(form.description, "a whole number from %d to %d", low, high);
    const json_t *found = resolve(problem, name, &form, json_integer(*value), error);
    if (found)
        *value = (int)json_integer_value(found);
    return found != nullptr;
}

bool pb_NamedOption(pb_Problem *problem, const char *name, const char *choices, int *index,
                    pb_Error *error) {
    Form form = {parse_name, .choices = choices};
    pb_Print(form.description, "one of: %s", choices);
    const json_t *found =
        resolve(problem, name, &form, json_string(pb_WordAt(choices, *index).text), error);
    if (found)
        *index = pb_FindWord(choices, json_string_value(found));
    return found != nullptr;
}

bool pb_SizeOption(pb_Problem *problem, const char *name, int most, int *width, int *height,
                   pb_Error *error) {
    Form form = {parse_size, .high = most};
    pb_Print(form.description, "a size such as 9 or 9x5, from 1 to %d on a side", most);
    const json_t *found = resolve(problem, name, &form, size_value(*width, *height), error);
    return found && pb_ParseSize(json_string_value(found), most, width, height);
}
