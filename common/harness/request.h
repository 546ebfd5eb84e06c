/* What a command line asks for. docs/executables.md explains each option. */
#ifndef PB_REQUEST_H
#define PB_REQUEST_H

#include <jansson.h>
#include <parboil.h>
#include <parboil/benchmark.h>

#define PB_PATTERN_NAMES "noise flat extreme special"
#define PB_DEFAULT_VERSION "opencl_base"

enum { PB_DEFAULT_GUARD = 4096, PB_MAX_OPTIONS = 32 /* Of a benchmark's own. */ };

/* Text that was not given is null, and a number is 0 unless a default is noted. */
typedef struct {
    json_t *words;                    /* The arguments, which own the text below. */
    struct pb_Parameters *parameters; /* -i, -o, --device and --platform. */
    json_t *options;                  /* The benchmark's own: text, by name. */

    const char *version, *dataset, *dataset_name, *golden;
    const char *settings, *build_options, *kernel, *binary, *label, *trace;
    long long samples, burst, band_rows, cases, max_work;
    long long seed;  /* 1 */
    long long guard; /* 4096, or 0 without checking */
    double timeout, budget;
    int pattern; /* A pb_Pattern. */
    int clock;   /* A pb_ClockChoice. */
    bool builtin, no_check, no_cache, no_limit, cold, verbose, json, announce, plan_only, help;
} pb_Request;

/* Reads PARBOIL_OPTIONS and then `arguments`, an array of strings. Free the request either way. */
bool pb_ReadRequest(json_t *arguments, pb_Request *request, pb_Error *error);
void pb_FreeRequest(pb_Request *request);

/* Whether --kernel, --binary or --builtin stands in for the version's own kernels. */
bool pb_BringsKernels(const pb_Request *request);

/* Reads a dataset's `Parameters:`, which may hold the benchmark's options alone. */
bool pb_ReadBenchmarkOptions(const char *text, json_t *options, pb_Error *error);

/* Fails with PB_UNKNOWN_VERSION, listing those that exist. */
const pb_Version *pb_FindVersion(const char *name, pb_Error *error);

/* The names of all options, for messages. */
typedef struct {
    char text[1024];
} pb_OptionNames;
pb_OptionNames pb_NameOptions(bool with_harness);

#endif
