/* What a benchmark gives the harness. An executable defines `pb_benchmark` and links libparboil,
 * which has `main`. docs/adding-a-benchmark.md is the guide. */
#ifndef PARBOIL_BENCHMARK_H
#define PARBOIL_BENCHMARK_H

#include <parboil/plan.h>
#include <stdio.h>

enum { PB_MAX_INPUTS = 4 };

/* A whole file in read-only, page-aligned memory. */
typedef struct {
    const char *path; /* Null where there is no file. */
    const unsigned char *data;
    size_t size;
} pb_File;

/* `--pattern`: what a `random:` dataset holds. */
typedef enum {
    PB_NOISE,   /* Ordinary values, evenly spread. */
    PB_FLAT,    /* One value everywhere, so that everything ties. */
    PB_EXTREME, /* The type's ends, arranged to overflow. */
    PB_SPECIAL, /* Noise with some NaN, infinity and denormals, where the type has them. */
} pb_Pattern;

/* The least that any version has to do. Rates and the limit follow from it. */
typedef struct {
    double pixels;
    double bytes_read, bytes_written;
    double multiply_adds, absolute_differences;
} pb_Work;

typedef struct {
    /* Given by the harness: either the input files, or the recipe of a `random:` dataset. */
    pb_File inputs[PB_MAX_INPUTS];
    struct {
        int width, height; /* 0 where the inputs are files. */
        uint64_t seed;
        pb_Pattern pattern;
    } random;
    pb_File golden; /* Set after `load`, if there is one for these options. It may be damaged. */

    /* Set by `load`. */
    void *data;           /* The benchmark's own description of the problem. */
    int rows;             /* Rows of output that can be computed apart; bands are made of them. */
    uint64_t output_size; /* Bytes in a host version's result. */
    pb_Work work;
    char summary[128]; /* For people: "1920x1080, range 16". */
    char family[128];  /* Equal for problems that the same tuned settings suit. */

    /* Set by `load` or `fill`. */
    bool has_nan; /* Or infinity. Devices without them skip the case. */

    struct pb_Loader *loader; /* The harness's own. */
} pb_Problem;

/* One band of a version's output, in host memory. */
typedef struct {
    const void *data;
    pb_Band band;
    pb_Layout layout;
} pb_Result;

/* A version has either `compute` or `plan`. */
typedef struct {
    const char *name;
    const char *description;
    bool (*compute)(const pb_Problem *problem, void *output, pb_Error *error);
    void (*plan)(const pb_Problem *problem, pb_Plan *plan);
    bool in_bands; /* Whether `plan` honours any band. Its buffers then stay under 2 GiB. */
} pb_Version;

/* One `--name VALUE` of the benchmark's own. */
typedef struct {
    const char *name;
    const char *help;   /* The values, the default and the meaning, in a line. */
    const char *trials; /* Values for `check` to draw from, separated by spaces. */
} pb_Option;

typedef struct {
    const char *name;
    const char *inputs; /* The input files' usual names, in order, separated by spaces. */
    const pb_Version *versions;
    size_t version_count;
    const pb_Option *options;
    size_t option_count;
    int trial_width, trial_height; /* The largest `random:` size that `check` draws. */

    /* Reads the options and the inputs' headers, refuses what is wrong, and counts the work. */
    bool (*load)(pb_Problem *problem, pb_Error *error);
    /* Makes or converts the input data. It is apart from `load` so that a problem too large for
     * this machine is refused before any time is spent on it. May be null. */
    bool (*fill)(pb_Problem *problem, pb_Error *error);
    /* Compares every value of a band with the reference and with any golden output. It fails with
     * PB_MISMATCH, saying where the first difference is. */
    bool (*verify)(const pb_Problem *problem, const pb_Result *result, pb_Error *error);
    /* Writes a band's share of the `-o` file. Bands come in order, and the file can seek. The
     * harness looks for write errors. */
    void (*write)(const pb_Problem *problem, const pb_Result *result, FILE *file);
} pb_Benchmark;

extern const pb_Benchmark pb_benchmark;

/* Zeroed, page-aligned memory that lives as long as the problem and costs nothing until it is
 * touched. Null, with the error set, if the host cannot hold it. */
void *pb_Allocate(pb_Problem *problem, uint64_t size, pb_Error *error);

/* For `load`. Each takes the default in its result parameters and leaves the value in force there.
 * What they return goes into the record, and decides whether the golden output applies. The harness
 * refuses an option that was given but that `load` did not ask for. */
bool pb_IntegerOption(pb_Problem *problem, const char *name, int low, int high, int *value,
                      pb_Error *error);
/* `choices` are separated by spaces, and `index` counts from 0. */
bool pb_NamedOption(pb_Problem *problem, const char *name, const char *choices, int *index,
                    pb_Error *error);
/* Takes `9x5`, width first, or `9` for both. */
bool pb_SizeOption(pb_Problem *problem, const char *name, int most, int *width, int *height,
                   pb_Error *error);
/* Whether the command line or the dataset gives it. Options identify a case, so ask this first for
 * one that stored records lack: their cases then still match. */
bool pb_HasOption(const pb_Problem *problem, const char *name);

#endif
