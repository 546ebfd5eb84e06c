/* The options that commands share, and reading the values that were given. */
#include "command.h"

const Option shared_options[] = {
    {"device", "X", "An index from `devices`, cpu, gpu, accelerator or part of a name", 0, true},
    {"platform", "NAME[-VERSION]", "Look only at this OpenCL platform", 0, true},
    {"output", "FILE", "Write the output", 'o', true},
    {"no-check", nullptr, "Do not verify the output", 'C', true},
    {"verbose", nullptr, "Show more detail", 'v', true},
    {"json", nullptr, "Print JSON alone", 0, true},
    {"samples", "N", "Take exactly N samples; 1 runs the kernels once, for simulators", 0, true},
    {"timeout", "SECONDS", "Give up on a case after this long", 0, true},
    {"settings", "NAME=V,...", "The version's settings; or builtin, or tuned", 0, true},
    {"seed", "N", "The seed of random input", 0, true},
    {"pattern", "NAME", "What a random: dataset holds: noise, flat, extreme or special", 0, true},
    {"clock", "auto|device|host", "The clock that times the kernels", 0, true},
    {"cold", nullptr, "Flush the device's caches before each sample", 0, true},
    {"burst", "N", "Make each sample the mean of N passes queued back to back", 0, true},
    {"build-options", "TEXT", "More options for the OpenCL compiler", 0, true},
    {"kernel", "FILE.cl", "Run this source in place of the version's own", 0, true},
    {"binary", "FILE", "Run this program binary in place of the version's source", 0, true},
    {"builtin", nullptr, "Run the device's built-in kernels", 0, true},
    {"guard", "BYTES", "Watch this much around each written buffer for stray writes", 0, true},
    {"band-rows", "N", "Work in bands of at most N rows, where the version can", 0, true},
    {"no-cache", nullptr, "Neither read nor write the cache", 0, true},
    {"no-limit", nullptr, "Do not measure the device's limits", 0, true},
    {"label", "TEXT", "Name where this ran, in place of host and device", 0, true},
    {"trace", "FILE", "Write a timeline that Perfetto opens", 0, true},
    {"host", "NAME[:PLATFORM]", "Run there, over SSH; `local` is this machine", 0, false},
    {"remote-dir", "FOLDER", "Where copies go on a host (~/.cache/parboil/remote)", 0, false},
    {"remote-env", "NAME=VALUE", "Set a variable on a host; can be repeated", 0, false},
    {},
};

static const Option *find_in(const OptionList *list, const char *name) {
    for (const Option *const *item = list->items; *item; item++)
        if (strcmp((*item)->name, name) == 0)
            return *item;
    return nullptr;
}

OptionList list_options(const Command *command) {
    OptionList list = {};
    size_t count = 0;
    for (const Option *own = command->options; own && own->name; own++)
        list.items[count++] = own;
    for (const Option *shared = shared_options; command->shared && shared->name; shared++)
        if (pb_FindWord(command->shared, shared->name) >= 0 && !find_in(&list, shared->name))
            list.items[count++] = shared;
    return list;
}

const Option *find_option(const Command *command, const char *name) {
    OptionList list = list_options(command);
    return find_in(&list, name);
}

const char *operand(const Arguments *arguments, size_t index) {
    return word_at(arguments->operands, index);
}

const char *option(const Arguments *arguments, const char *name) {
    const json_t *values = json_object_get(arguments->options, name);
    return values ? word_at(values, json_array_size(values) - 1) : nullptr;
}

json_t *option_items(const Arguments *arguments, const char *name) {
    json_t *items = json_array();
    const char *value;
    FOR_EACH_WORD(value, json_object_get(arguments->options, name)) {
        add_items(items, value);
    }
    return items;
}

json_t *passed_options(const Arguments *arguments) {
    json_t *passed = json_object();
    const char *name;
    json_t *values;
    json_object_foreach(arguments->options, name, values) {
        const Option *known = find_option(arguments->command, name);
        if (known && !known->passed_on)
            continue;
        if (known && !known->value)
            json_object_set_new(passed, name, json_true());
        else
            set_text(passed, name, option(arguments, name));
    }
    return passed;
}

bool count_option(const Arguments *arguments, const char *name, int most, int *value,
                  pb_Error *error) {
    const char *text = option(arguments, name);
    long long count = *value;
    if (text && !pb_ParseInteger(text, 1, most, &count))
        return pb_Fail(error, PB_BAD_USAGE, "--%s takes a whole number from 1 to %d, not \"%s\"",
                       name, most, text);
    *value = (int)count;
    return true;
}

bool positive_option(const Arguments *arguments, const char *name, double *value, pb_Error *error) {
    const char *text = option(arguments, name);
    if (text && !(pb_ParseReal(text, value) && *value > 0))
        return pb_Fail(error, PB_BAD_USAGE, "--%s takes a number above 0, not \"%s\"", name, text);
    return true;
}
