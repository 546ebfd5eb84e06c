#include "harness/request.h"

#include "opencl/sampling.h"
#include "support/parameters.h"
#include "support/text.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

enum { FIRST_CODE = 256 };

typedef struct {
    const char *name;
    enum { FLAG, TEXT, INTEGER, SECONDS, WORD } kind;
    size_t offset;
    long long low, high;
    const char *words;
} Option;

#define AT(field) .offset = offsetof(pb_Request, field)

static const Option harness_options[] = {
    {"impl", TEXT, AT(version)},
    {"dataset", TEXT, AT(dataset)},
    {"dataset-name", TEXT, AT(dataset_name)},
    {"golden", TEXT, AT(golden)},
    {"no-check", FLAG, AT(no_check)},
    {"verbose", FLAG, AT(verbose)},
    {"json", FLAG, AT(json)},
    {"samples", INTEGER, AT(samples), 1, PB_MAX_SAMPLES},
    {"timeout", SECONDS, AT(timeout)},
    {"settings", TEXT, AT(settings)},
    {"seed", INTEGER, AT(seed), 0, LLONG_MAX},
    {"pattern", WORD, AT(pattern), .words = PB_PATTERN_NAMES},
    {"clock", WORD, AT(clock), .words = "auto device host"},
    {"cold", FLAG, AT(cold)},
    {"burst", INTEGER, AT(burst), 1, 100000},
    {"build-options", TEXT, AT(build_options)},
    {"kernel", TEXT, AT(kernel)},
    {"binary", TEXT, AT(binary)},
    {"builtin", FLAG, AT(builtin)},
    {"guard", INTEGER, AT(guard), 0, 1 << 24},
    {"band-rows", INTEGER, AT(band_rows), 1, INT_MAX},
    {"no-cache", FLAG, AT(no_cache)},
    {"no-limit", FLAG, AT(no_limit)},
    {"label", TEXT, AT(label)},
    {"trace", TEXT, AT(trace)},
    {"announce", FLAG, AT(announce)},
    {"plan-only", FLAG, AT(plan_only)},
    {"cases", INTEGER, AT(cases), 1, INT_MAX},
    {"max-work", INTEGER, AT(max_work), 1, LLONG_MAX},
    {"budget", SECONDS, AT(budget)},
    {"help", FLAG, AT(help)},
};

pb_OptionNames pb_NameOptions(bool with_harness) {
    pb_OptionNames names = {""};
    for (size_t index = 0; index < pb_benchmark.option_count; index++)
        pb_Append(names.text, " --%s", pb_benchmark.options[index].name);
    if (with_harness)
        pb_Append(names.text, " -i -o --device --platform");
    for (size_t index = 0; with_harness && index < PB_COUNT(harness_options); index++)
        pb_Append(names.text, " --%s", harness_options[index].name);
    return names;
}

static bool set_option(pb_Request *request, const Option *option, const char *text,
                       pb_Error *error) {
    void *field = (char *)request + option->offset;
    switch (option->kind) {
    case FLAG:
        *(bool *)field = true;
        break;
    case TEXT:
        *(const char **)field = text;
        break;
    case INTEGER:
        return pb_ParseInteger(text, option->low, option->high, field) ||
               pb_Fail(error, PB_BAD_USAGE,
                       "--%s takes a whole number from %lld to %lld, not \"%s\"", option->name,
                       option->low, option->high, text);
    case SECONDS:
        return (pb_ParseReal(text, field) && *(double *)field > 0) ||
               pb_Fail(error, PB_BAD_USAGE, "--%s takes a number of seconds above 0, not \"%s\"",
                       option->name, text);
    case WORD:
        return (*(int *)field = pb_FindWord(option->words, text)) >= 0 ||
               pb_Fail(error, PB_BAD_USAGE, "--%s cannot be \"%s\"; its values are: %s",
                       option->name, text, option->words);
    }
    return true;
}

/* An option's code is FIRST_CODE plus its place: the benchmark's first, then the harness's. */
static void list_options(struct option *list, bool with_harness) {
    int count = 0;
    for (; count < (int)PB_MIN(pb_benchmark.option_count, PB_MAX_OPTIONS); count++)
        list[count] = (struct option){pb_benchmark.options[count].name, required_argument, nullptr,
                                      FIRST_CODE + count};
    for (int index = 0; with_harness && index < (int)PB_COUNT(harness_options); index++)
        list[count++] =
            (struct option){harness_options[index].name, harness_options[index].kind != FLAG,
                            nullptr, FIRST_CODE + PB_MAX_OPTIONS + index};
}

/* With no request, only the benchmark's options are known. It goes on after a fault, so that even
 * a bad command line is answered in the form that it asked for. */
static bool read_options(int argc, char **argv, pb_Request *request, json_t *options,
                         pb_Error *error) {
    struct option list[PB_MAX_OPTIONS + PB_COUNT(harness_options) + 1] = {};
    list_options(list, request != nullptr);
    pb_Error later, *fault = error;
    optind = 0;
    for (int code, word = 1; (code = getopt_long(argc, argv, "-:Cvh", list, nullptr)) != -1;
         word = optind) {
        int place = code - FIRST_CODE;
        bool understood = true;
        if (request && place >= PB_MAX_OPTIONS)
            understood =
                set_option(request, &harness_options[place - PB_MAX_OPTIONS], optarg, fault);
        else if (place >= 0)
            json_object_set_new(options, list[place].name, pb_JsonText(optarg));
        else if (request && code == 'C')
            request->no_check = true;
        else if (request && code == 'v')
            request->verbose = true;
        else if (request && code == 'h')
            request->help = true;
        else if (code == ':')
            understood = pb_Fail(fault, PB_BAD_USAGE, "%s needs a value", argv[word]);
        else
            understood = pb_Fail(fault, PB_BAD_USAGE, "\"%s\" is not an option; the options are:%s",
                                 argv[word], pb_NameOptions(request != nullptr).text);
        if (!understood)
            fault = &later;
    }
    return fault == error;
}

/* The benchmark's options and the harness's share one set of names, so a `--` separates nothing. */
static char **as_argv(const json_t *words, int *argc, pb_Error *error) {
    char **argv = (char **)calloc(json_array_size(words) + 2, sizeof *argv);
    if (!argv) {
        pb_SetError(error, PB_RUN_FAILED, "out of memory");
        return nullptr;
    }
    *argc = 0;
    argv[(*argc)++] = (char *)pb_benchmark.name;
    for (size_t index = 0; index < json_array_size(words); index++) {
        const char *word = json_string_value(json_array_get(words, index));
        if (strcmp(word, "--") != 0)
            argv[(*argc)++] = (char *)word;
    }
    return argv;
}

static bool split(const char *name, const char *text, json_t *words, pb_Error *error) {
    return pb_SplitArguments(text ? text : "", words) ||
           pb_Fail(error, PB_BAD_USAGE, "%s leaves a quote open: %s", name, text);
}

bool pb_ReadRequest(json_t *arguments, pb_Request *request, pb_Error *error) {
    *request =
        (pb_Request){.words = json_array(), .options = json_object(), .seed = 1, .guard = -1};
    if (!split("PARBOIL_OPTIONS", getenv("PARBOIL_OPTIONS"), request->words, error))
        return false;
    json_array_extend(request->words, arguments);
    int argc;
    char **argv = as_argv(request->words, &argc, error);
    if (!argv)
        return false;
    request->parameters = pb_TakeParameters(&argc, argv, error);
    bool read = read_options(argc, argv, request, request->options, error) && request->parameters;
    free((void *)argv);

    if (request->guard < 0)
        request->guard = request->no_check ? 0 : PB_DEFAULT_GUARD;
    if (read && (request->kernel != nullptr) + (request->binary != nullptr) + request->builtin > 1)
        return pb_Fail(error, PB_BAD_USAGE, "give only one of --kernel, --binary and --builtin");
    if (read && request->cold && request->burst > 1)
        return pb_Fail(error, PB_BAD_USAGE, "a --burst warms the caches, so it cannot be --cold");
    return read;
}

void pb_FreeRequest(pb_Request *request) {
    json_decref(request->words);
    json_decref(request->options);
    pb_FreeParameters(request->parameters);
}

bool pb_BringsKernels(const pb_Request *request) {
    return request->kernel || request->binary || request->builtin;
}

bool pb_ReadBenchmarkOptions(const char *text, json_t *options, pb_Error *error) {
    json_t *words = json_array();
    int argc;
    char **argv = split("it", text, words, error) ? as_argv(words, &argc, error) : nullptr;
    bool read = argv && read_options(argc, argv, nullptr, options, error);
    free((void *)argv);
    json_decref(words);
    return read;
}

const pb_Version *pb_FindVersion(const char *name, pb_Error *error) {
    char names[512] = "";
    for (size_t index = 0; index < pb_benchmark.version_count; index++) {
        if (strcmp(pb_benchmark.versions[index].name, name) == 0)
            return &pb_benchmark.versions[index];
        pb_Append(names, " %s", pb_benchmark.versions[index].name);
    }
    pb_SetError(error, PB_UNKNOWN_VERSION, "there is no version \"%s\"; the versions are:%s", name,
                names);
    return nullptr;
}
