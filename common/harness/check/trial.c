/* A trial as arguments: for the worker that runs it, and for a person who wants to run it again. */
#include "harness/check/check.h"

#include "support/record.h"

#include <parboil/embedded.h>
#include <stdlib.h>

/* A bound on the work is the mark of a simulator, where even one work-group can take a minute. */
static const double TIMEOUT_SECONDS = 180, SIMULATOR_TIMEOUT_SECONDS = 600;

void pb_Choose(pb_Choices *choices, const char *name, const char *value) {
    pb_Print(choices->items[choices->count].name.text, "%s", name);
    pb_Print(choices->items[choices->count++].value.text, "%s", value);
}

static void add_word(json_t *words, const char *word) {
    json_array_append_new(words, json_string_nocheck(word));
}

/* A null value adds nothing. */
static void add_option(json_t *words, const char *name, const char *value) {
    if (!value)
        return;
    json_array_append_new(words, json_sprintf("--%s", name));
    add_word(words, value);
}

static void add_number(json_t *words, const char *name, double value) {
    pb_Word text;
    pb_Print(text.text, "%.10g", value);
    add_option(words, name, text.text);
}

static pb_Word dataset_of(const pb_Trial *trial) {
    pb_Word dataset;
    pb_Print(dataset.text, "random:%dx%d", trial->width, trial->height);
    return dataset;
}

/* With no cache there are no tuned settings either, so a trial is the same on any day. */
static void add_trial(json_t *words, const pb_Checker *checker, const pb_Trial *trial) {
    add_number(words, "seed", trial->seed);
    add_option(words, "pattern", pb_WordAt(PB_PATTERN_NAMES, trial->pattern).text);
    add_option(words, "samples", "1");
    add_word(words, "--no-cache");
    if (trial->band_rows)
        add_number(words, "band-rows", trial->band_rows);

    char settings[sizeof trial->settings] = "";
    for (int index = 0; index < trial->settings.count; index++)
        pb_Append(settings, "%s%s=%s", index ? "," : "", trial->settings.items[index].name.text,
                  trial->settings.items[index].value.text);
    add_option(words, "settings", settings[0] ? settings : checker->request->settings);

    if (trial->options.count || json_object_size(checker->request->options))
        add_word(words, "--");
    for (int index = 0; index < trial->options.count; index++)
        add_option(words, trial->options.items[index].name.text,
                   trial->options.items[index].value.text);
}

static double timeout_of(const pb_Request *request) {
    if (request->timeout > 0)
        return request->timeout;
    return request->max_work ? SIMULATOR_TIMEOUT_SECONDS : TIMEOUT_SECONDS;
}

static json_t *ask(const pb_Checker *checker, const pb_Trial *trial, bool plan_only) {
    json_t *words = json_copy(checker->arguments);
    add_option(words, "impl", checker->version->name);
    add_option(words, "dataset", dataset_of(trial).text);
    if (plan_only)
        add_word(words, "--plan-only");
    add_trial(words, checker, trial);
    json_t *record =
        pb_AskWorker(checker->worker, words, timeout_of(checker->request), (pb_Listener){});
    json_decref(words);
    return record;
}

json_t *pb_RunTrial(const pb_Checker *checker, const pb_Trial *trial) {
    return ask(checker, trial, false);
}

json_t *pb_PlanTrial(const pb_Checker *checker, const pb_Trial *trial) {
    return ask(checker, trial, true);
}

bool pb_CanRunTrial(const pb_Checker *checker, const pb_Trial *trial) {
    const pb_Request *request = checker->request;
    json_t *plan = pb_PlanTrial(checker, trial);
    bool can_run =
        pb_IsPlanned(plan) &&
        (!request->max_work ||
         pb_NumberField(plan, "work.operations") <= (double)request->max_work) &&
        (!request->kernel || strcmp(pb_TextField(plan, "source"), checker->source.text) == 0);
    json_decref(plan);
    return can_run;
}

/* Those of the job's own options that bear on a case's outcome. */
static void add_request(json_t *words, const pb_Request *request) {
    add_option(words, "platform", request->parameters->platform);
    add_option(words, "device", request->parameters->device);
    add_option(words, "kernel", request->kernel);
    add_option(words, "binary", request->binary);
    if (request->builtin)
        add_word(words, "--builtin");
    add_option(words, "build-options", request->build_options);
    if (request->guard != PB_DEFAULT_GUARD)
        add_number(words, "guard", request->guard);
}

char *pb_TrialCommand(const pb_Checker *checker, const pb_Trial *trial, bool hangs) {
    json_t *words = json_pack("[sssss]", "./parboil", "run", pb_benchmark.name,
                              checker->version->name, dataset_of(trial).text);
    if (strcmp(pb_build_platform, "default") != 0)
        add_word(words, pb_build_platform);
    add_request(words, checker->request);
    if (hangs)
        add_number(words, "timeout", timeout_of(checker->request));
    add_trial(words, checker, trial);
    const char *name;
    json_t *value;
    json_object_foreach(checker->request->options, name, value) {
        add_option(words, name, json_string_value(value));
    }
    char *command = pb_JoinArguments(words);
    json_decref(words);
    return command;
}
