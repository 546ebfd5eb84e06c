#include "support/trace.h"

static json_t *track_name(pb_Track track, const char *name) {
    return json_pack("{ss ss si si s{ss}}", "ph", "M", "name", "thread_name", "pid", 1, "tid",
                     track, "args", "name", name);
}

json_t *pb_NewTrace() {
    return json_pack("[oo]", track_name(PB_HOST_TRACK, "host"),
                     track_name(PB_DEVICE_TRACK, "device"));
}

void pb_Trace(json_t *trace, pb_Track track, const char *name, double start, double end) {
    if (trace)
        json_array_append_new(trace, json_pack("{ss ss si si sf sf}", "ph", "X", "name", name,
                                               "pid", 1, "tid", track, "ts", start * 1e6, "dur",
                                               (end - start) * 1e6));
}

void pb_WriteTrace(json_t *trace, FILE *file) {
    json_t *document = json_pack("{sO}", "traceEvents", trace);
    json_dumpf(document, file, JSON_COMPACT);
    json_decref(document);
}
