/* The jobs that run cases, and what all jobs share. */
#include "harness/jobs.h"

#include "harness/worker.h"
#include "support/record.h"
#include "support/text.h"

#include <stdlib.h>

pb_Status pb_Complain(const pb_Error *error) {
    return pb_ComplainAs(pb_benchmark.name, error);
}

pb_Status pb_ComplainAs(const char *name, const pb_Error *error) {
    fprintf(stderr, "%s: ", name);
    pb_PrintPlain(stderr, error->message);
    fputc('\n', stderr);
    return error->status;
}

/* Whoever asks for an announcement reads the record, and shows any reason itself. */
pb_Status pb_ShowOutcome(const pb_Request *request, const json_t *record) {
    if (request->announce)
        pb_PrintJson(record);
    else
        pb_PrintRecord(record, request->json, request->verbose);
    return pb_ExitStatus(record);
}

static void announce(const json_t *record, void *) {
    pb_PrintJson(record);
}

/* Without a time-out the case runs in this process, where debuggers and profilers expect it. */
pb_Status pb_RunJob(const pb_Request *request, json_t *arguments) {
    pb_Listener listener = {request->announce ? announce : nullptr, nullptr};
    pb_Worker worker = {};
    pb_Queue queue = {};
    json_t *record = request->timeout > 0 ? pb_AskWorker(&worker, arguments, 0, listener)
                                          : pb_RunCase(request, &queue, listener);
    pb_Status status = pb_ShowOutcome(request, record);
    json_decref(record);
    pb_CloseQueue(&queue);
    return pb_StopWorker(&worker) ? status : PB_RUN_FAILED;
}

static bool are_strings(const json_t *array) {
    for (size_t index = 0; index < json_array_size(array); index++)
        if (!json_is_string(json_array_get(array, index)))
            return false;
    return true;
}

/* The job's own arguments go before each case's. */
pb_Status pb_ServeJob(const pb_Request *, json_t *arguments) {
    pb_Worker worker = {};
    pb_Error error = {PB_DONE, ""};
    char *line = nullptr;
    for (size_t room = 0; error.status == PB_DONE && getline(&line, &room, stdin) > 0;) {
        json_t *own = json_loads(line, 0, nullptr), *all = json_copy(arguments);
        if (are_strings(own) && json_array_extend(all, own) == 0) {
            json_t *record = pb_AskWorker(&worker, all, 0, (pb_Listener){});
            pb_PrintJson(record);
            json_decref(record);
        } else {
            pb_SetError(&error, PB_BAD_USAGE, "a line is not a JSON array of strings: %s", line);
        }
        json_decref(all);
        json_decref(own);
    }
    free(line);
    if (!pb_StopWorker(&worker))
        return PB_RUN_FAILED;
    return error.status == PB_DONE ? PB_DONE : pb_Complain(&error);
}
