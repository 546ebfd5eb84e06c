/* The parts of `batch`. Options and a suite give a matrix of cases; each host crosses that with its
 * devices to get its rows; and each row is run once for each repeat. */
#ifndef RUNNER_BATCH_H
#define RUNNER_BATCH_H

#include "../lib/jobs.h"
#include "../lib/results.h"

/* A list of selections, one for each section of the suite, or just one. Each is an object like
 * Arguments.options. Null on error. */
json_t *read_selections(const Arguments *arguments, pb_Error *error);

typedef struct {
    Dataset dataset;
    uint64_t digest;
} Input;

typedef struct {
    const char *benchmark, *version;
    bool opencl;
    const Input *input;
    json_t *options;  /* For the executable. */
    json_t *settings; /* The swept ones, of which the version may have only some. */
    json_t *shown;    /* Names of the options that the table shows. */
} Case;

typedef struct {
    Case *cases;
    size_t count;
    json_t *descriptions; /* Of each benchmark that was selected. */
    json_t *settings;     /* Names of all that are swept. */
    json_t *input_places; /* Where each benchmark's dataset is in `inputs`. */
    Input **inputs;
} Matrix;

/* A matrix is freed even if this fails. */
bool make_matrix(Matrix *matrix, const Arguments *arguments, pb_Error *error);
void free_matrix(Matrix *matrix);

/* One case on one device. */
typedef struct {
    const Case *of;
    const json_t *device; /* Null for a host version, or where no device could be listed. */
    json_t *options;      /* With the device and the settings. */
    json_t *caption;      /* NAME=VALUE for what the table shows. */
    pb_Word request;      /* A digest of all that was asked for, by which --resume knows it. */
    json_t *records;
} Row;

typedef struct Batch Batch;

/* All that one host does. Lanes run in parallel. */
typedef struct {
    Batch *batch;
    Site site;
    json_t *devices;
    json_t *settings; /* An object with all those that its versions have. */
    Row *rows;
    size_t count;
    bool lacks_devices; /* Then its OpenCL cases fail, each with the reason. */
    pb_Error error;
} Lane;

struct Batch {
    const Arguments *arguments;
    Matrix matrix;
    Lane *lanes;
    size_t lane_count;
    int repeats, shard, shard_count;
    double timeout;
    Results results;
};

/* Lists the lane's devices and makes its rows. Fails with the lane's error. */
bool plan_lane(Lane *lane);
void free_lane(Lane *lane);
Job row_job(const Lane *lane, const Row *row);

/* Does the work on all lanes at once. Fails with the first lane's error. */
bool in_parallel(Batch *batch, bool (*work)(Lane *), pb_Error *error);

/* Runs what the rows lack, and appends each record to the results. */
bool run_rows(Batch *batch, pb_Error *error);

/* Of a row's repeats, the one that went worst; null if there is none yet. */
const json_t *worst_record(const Row *row);
void print_summary(const Batch *batch);

#endif
