/* Sorting a results file into cases. */
#include "compare.h"

#include "../lib/results.h"
#include "../lib/table.h"
#include "../lib/tree.h"
#include "support/record.h"

#include <stdlib.h>
#include <strings.h>

/* All that is needed of a record. The rest would take most of the memory. */
static void keep_essentials(json_t *record, void *records) {
    static const char *const fields[] = {"benchmark", "version", "dataset", "input_digest",
                                         "options",   "host",    "label",   "device",
                                         "variant",   "status",  "reason",  "kernel_ms"};
    if (pb_HasStatus(record, "unchecked"))
        return;
    json_t *kept = json_object();
    for (size_t index = 0; index < PB_COUNT(fields); index++)
        json_object_set(kept, fields[index], pb_Field(record, fields[index]));
    if (strcmp(pb_TextField(record, "settings_source"), "tuned") == 0)
        json_object_set_new(pb_Field(kept, "variant"), "settings", json_string("tuned"));
    json_array_append_new(records, kept);
}

Phrase describe_place(const json_t *record) {
    Phrase place = {""};
    if (pb_Field(record, "label")) {
        pb_Print(place.text, "%s", pb_TextField(record, "label"));
        return place;
    }
    if (pb_Field(record, "host"))
        pb_Print(place.text, "%s:", pb_TextField(record, "host"));
    if (pb_Field(record, "device.index"))
        pb_Append(place.text, "%.0f ", pb_NumberField(record, "device.index"));
    pb_Append(place.text, "%s", pb_TextField(record, "device.name"));
    return place;
}

/* As --device does elsewhere; but here a label or a host, or HOST:DEVICE, picks one too. */
static bool is_on(const json_t *record, const char *choice, bool exactly) {
    const char *host = pb_TextField(record, "host");
    size_t length = strlen(host);
    if (length > 0 && strncmp(choice, host, length) == 0 && choice[length] == ':')
        choice += length + 1;
    long long index;
    if (strcasecmp(choice, pb_TextField(record, "label")) == 0 ||
        strcasecmp(choice, pb_TextField(record, "device.name")) == 0 ||
        strcasecmp(choice, pb_TextField(record, "device.type")) == 0)
        return true;
    if (exactly)
        return pb_ParseInteger(choice, 0, INT_MAX, &index)
                   ? (double)index == pb_NumberField(record, "device.index")
                   : strcmp(choice, host) == 0 &&
                         strcmp(pb_TextField(record, "device.type"), "host") != 0;
    return strcasestr(pb_TextField(record, "device.name"), choice) != nullptr &&
           !pb_ParseInteger(choice, 0, 99, &index);
}

/* The one place that a choice means: by an exact match if there is any, else by part of a name. */
static bool find_place(const json_t *records, const char *path, const char *choice, Phrase *place,
                       pb_Error *error) {
    json_auto_t *all = json_array(), *exact = json_array(), *partial = json_array();
    size_t index;
    json_t *record;
    json_array_foreach(records, index, record) {
        Phrase here = describe_place(record);
        if (!pb_Field(record, "device.name") || has_word(all, here.text))
            continue;
        ADD_WORDS(all, here.text);
        ADD_WORDS(exact, is_on(record, choice, true) ? here.text : nullptr);
        ADD_WORDS(partial, is_on(record, choice, false) ? here.text : nullptr);
    }
    const json_t *matches = word_at(exact, 0) ? exact : partial;
    if (json_array_size(matches) != 1)
        return pb_Fail(
            error, PB_BAD_USAGE,
            "\"%s\" matches %zu devices in %s; give an index, a name or HOST:INDEX from: %s",
            choice, json_array_size(matches), path, join_words(all).text);
    pb_Print(place->text, "%s", word_at(matches, 0));
    return true;
}

json_t *read_cases(const char *path, const char *device, pb_Error *error) {
    json_auto_t *records = json_array();
    Phrase chosen;
    if (!read_results(path, keep_essentials, records, error) ||
        (device && !find_place(records, path, device, &chosen, error)))
        return nullptr;

    json_t *cases = json_object(), *record;
    size_t index;
    json_array_foreach(records, index, record) {
        Phrase place = describe_place(record);
        if (device && strcmp(place.text, chosen.text) != 0)
            continue;
        Path identity = make_path("%s\n%s\n%s", problem_key(record).text,
                                  pb_TextField(record, "version"), device ? "" : place.text);
        json_t *variants = member(cases, identity.text, json_object);
        json_array_append(member(variants, digest_field(record, "variant").text, json_array),
                          record);
    }
    return cases;
}

static Path dataset_key(const json_t *record) {
    return make_path("%s\n%s", pb_TextField(record, "benchmark"), pb_TextField(record, "dataset"));
}

void narrow_usual_options(json_t *usual, json_t *cases) {
    const char *identity, *name;
    json_t *variants, *value;
    void *next;
    json_object_foreach(cases, identity, variants) {
        const json_t *runs = json_object_iter_value(json_object_iter(variants));
        json_t *options = pb_Field(json_array_get(runs, 0), "options");
        Path key = dataset_key(json_array_get(runs, 0));
        if (!json_object_get(usual, key.text))
            json_object_set_new(usual, key.text, json_copy(options));
        json_t *shared = json_object_get(usual, key.text);
        json_object_foreach_safe(shared, next, name, value) {
            if (!json_equal(value, json_object_get(options, name)))
                json_object_del(shared, name);
        }
    }
}

static void add_pairs(json_t *words, json_t *object, const json_t *left_out) {
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        if (json_is_object(value))
            add_pairs(words, value, nullptr);
        else if (!json_object_get(left_out, name))
            add_cell(words, "%s=%s", name, json_is_string(value) ? json_string_value(value) : text);
        free(text);
    }
}

Phrase describe_case(const json_t *record, const json_t *usual) {
    json_auto_t *words = json_array();
    add_pairs(words, pb_Field(record, "options"), json_object_get(usual, dataset_key(record).text));
    add_pairs(words, pb_Field(record, "variant"), nullptr);
    return join_with(words, " ");
}
