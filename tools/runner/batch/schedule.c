/* Running the rows: hosts in parallel, one case at a time on each, and repeats interleaved so that
 * a slow spell does not fall on one case alone. */
#include "batch.h"

#include "support/record.h"

#include <parboil.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static struct {
    pthread_mutex_t lock; /* Also over the results file and standard output. */
    size_t done, total;
    double start;
    bool stopped; /* A record could not be kept, so more would be wasted. */
} progress = {.lock = PTHREAD_MUTEX_INITIALIZER};

typedef struct {
    pthread_t thread;
    bool (*work)(Lane *);
    Lane *lane;
    bool started, succeeded;
} Worker;

static void *start_work(void *context) {
    Worker *worker = context;
    worker->succeeded = worker->work(worker->lane);
    return nullptr;
}

bool in_parallel(Batch *batch, bool (*work)(Lane *), pb_Error *error) {
    Worker *workers = calloc(batch->lane_count, sizeof(Worker));
    for (size_t index = 0; index < batch->lane_count; index++) {
        Worker *worker = &workers[index];
        *worker = (Worker){.work = work, .lane = &batch->lanes[index]};
        worker->started = pthread_create(&worker->thread, nullptr, start_work, worker) == 0;
        if (!worker->started)
            pb_SetError(&worker->lane->error, PB_RUN_FAILED, "cannot start a thread for each host");
    }
    bool ok = true;
    for (Worker *worker = workers; worker < workers + batch->lane_count; worker++) {
        if (worker->started)
            pthread_join(worker->thread, nullptr);
        if (ok && !worker->succeeded)
            *error = worker->lane->error;
        ok = ok && worker->succeeded;
    }
    free(workers);
    return ok;
}

static void clear_progress() {
    if (isatty(STDERR_FILENO))
        fputs(CLEAR_LINE, stderr);
}

static void show_progress(const Row *row) {
    if (!isatty(STDERR_FILENO))
        return;
    fprintf(stderr, CLEAR_LINE "%zu of %zu: %s %s", progress.done + 1, progress.total,
            row->of->benchmark, row->of->version);
    if (progress.done == 0)
        return;
    double each = (pb_Now() - progress.start) / (double)progress.done;
    long left = (long)(each * (double)(progress.total - progress.done));
    fprintf(stderr, ", about %ld:%02ld left", left / 60, left % 60);
}

static bool keep(Lane *lane, Row *row, json_t *record) {
    const Batch *batch = lane->batch;
    json_array_append(row->records, record);
    pthread_mutex_lock(&progress.lock);
    clear_progress();
    bool kept = append_result(&batch->results, record, &lane->error);
    if (option(batch->arguments, "json"))
        pb_PrintJson(record);
    progress.done++;
    progress.stopped |= !kept;
    pthread_mutex_unlock(&progress.lock);
    return kept;
}

static bool run_row(Lane *lane, Row *row) {
    pthread_mutex_lock(&progress.lock);
    bool stopped = progress.stopped;
    if (!stopped)
        show_progress(row);
    pthread_mutex_unlock(&progress.lock);
    if (stopped)
        return true;

    /* A case that was denied its chance gets no `request`, so that --resume tries it again. */
    json_auto_t *record = nullptr;
    if (run_case(&lane->site, row_job(lane, row), stderr, &record, &lane->error))
        set_text(record, "request", row->request.text);
    else if (lane->error.status == PB_INTERRUPTED)
        return false;
    return keep(lane, row, record);
}

static bool run_lane(Lane *lane) {
    for (size_t round = 0; round < (size_t)lane->batch->repeats; round++)
        for (Row *row = lane->rows; row < lane->rows + lane->count; row++)
            if (json_array_size(row->records) <= round && !run_row(lane, row))
                return false;
    return true;
}

bool run_rows(Batch *batch, pb_Error *error) {
    size_t repeats = (size_t)batch->repeats;
    for (const Lane *lane = batch->lanes; lane < batch->lanes + batch->lane_count; lane++)
        for (const Row *row = lane->rows; row < lane->rows + lane->count; row++)
            progress.total += repeats - PB_MIN(json_array_size(row->records), repeats);
    progress.start = pb_Now();
    bool ok = in_parallel(batch, run_lane, error);
    clear_progress();
    return ok;
}
