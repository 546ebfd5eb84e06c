/* The functions with which a version writes its plan. */
#include <parboil/plan.h>

#include "support/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

#define fault(plan, ...)                                                                           \
    ((plan)->error.status == PB_DONE ? pb_SetError(&(plan)->error, __VA_ARGS__) : (void)0)

static bool has_room(pb_Plan *plan, int count, int most, const char *things) {
    if (count == most)
        fault(plan, PB_RUN_FAILED, "a plan holds at most %d %s", most, things);
    return count < most;
}

void pb_Skip(pb_Plan *plan, const char *format, ...) {
    char reason[sizeof plan->error.message];
    va_list values;
    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    fault(plan, PB_SKIPPED, "%s", reason);
}

void pb_AddBuildOption(pb_Plan *plan, const char *format, ...) {
    char option[sizeof plan->options + 1];
    va_list values;
    va_start(values, format);
    vsnprintf(option, sizeof option, format, values);
    va_end(values);
    if (!pb_Append(plan->options, "%s%s", plan->options[0] ? " " : "", option))
        fault(plan, PB_BAD_USAGE, "the build options come to over %zu bytes", sizeof plan->options);
}

void pb_Define(pb_Plan *plan, const char *name, int value) {
    pb_AddBuildOption(plan, "-D%s=%d", name, value);
}

pb_Argument pb_AddBuffer(pb_Plan *plan, pb_Buffer buffer) {
    if (has_room(plan, plan->buffer_count, PB_MAX_BUFFERS, "buffers"))
        plan->buffers[plan->buffer_count++] = buffer;
    return (pb_Argument){.kind = PB_BUFFER_ARGUMENT, .value = plan->buffer_count - 1};
}

pb_Argument pb_AddInput(pb_Plan *plan, const char *name, const void *data, uint64_t size) {
    return pb_AddBuffer(plan,
                        (pb_Buffer){.name = name, .role = PB_INPUT, .size = size, .data = data});
}

pb_Argument pb_AddScratch(pb_Plan *plan, const char *name, uint64_t size) {
    return pb_AddBuffer(plan, (pb_Buffer){.name = name, .role = PB_SCRATCH, .size = size});
}

pb_Argument pb_AddCounter(pb_Plan *plan, const char *name) {
    return pb_AddBuffer(plan,
                        (pb_Buffer){.name = name, .role = PB_COUNTER, .size = sizeof(cl_int)});
}

pb_Argument pb_AddOutput(pb_Plan *plan, const char *name, uint64_t size) {
    return pb_AddBuffer(plan, (pb_Buffer){.name = name, .role = PB_OUTPUT, .size = size});
}

pb_Argument pb_Int(int value) {
    return (pb_Argument){.kind = PB_INT_ARGUMENT, .value = value};
}

pb_Argument pb_Struct(const void *data, size_t size) {
    return (pb_Argument){.kind = PB_STRUCT_ARGUMENT, .bytes = {data, size}};
}

void pb_AddLaunch(pb_Plan *plan, pb_Launch launch) {
    if (has_room(plan, plan->launch_count, PB_MAX_LAUNCHES, "launches"))
        plan->launches[plan->launch_count++] = launch;
}

/* The last value that `NAME=VALUE,...` gives the name, or else `value` as it is. */
static pb_Word wanted_value(const char *list, const char *name, pb_Word value) {
    for (pb_Pair pair; pb_NextPair(&list, &pair);)
        if (pair.has_value && strcasecmp(pair.name.text, name) == 0)
            value = pair.value;
    return value;
}

static pb_Word declare_setting(pb_Plan *plan, const char *name, const char *choices,
                               pb_Word builtin) {
    pb_Word value = wanted_value(plan->wanted_settings, name, builtin);
    int choice = pb_FindWord(choices, value.text);
    if (choice < 0 && strcmp(value.text, builtin.text) != 0)
        fault(plan, PB_BAD_USAGE, "the setting %s cannot be \"%s\"; its choices are: %s", name,
              value.text, choices);
    value = choice < 0 ? builtin : pb_WordAt(choices, choice);
    if (has_room(plan, plan->setting_count, PB_MAX_SETTINGS, "settings")) {
        pb_Setting *setting = &plan->settings[plan->setting_count++];
        *setting = (pb_Setting){.name = name, .choices = choices};
        pb_Print(setting->value, "%s", value.text);
    }
    return value;
}

int pb_IntegerSetting(pb_Plan *plan, const char *name, const char *choices, int builtin) {
    pb_Word word;
    pb_Print(word.text, "%d", builtin);
    return (int)strtol(declare_setting(plan, name, choices, word).text, nullptr, 10);
}

int pb_NamedSetting(pb_Plan *plan, const char *name, const char *choices, int builtin) {
    pb_Word word = declare_setting(plan, name, choices, pb_WordAt(choices, builtin));
    return pb_FindWord(choices, word.text);
}
