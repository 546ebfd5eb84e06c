/* The trials of a search, and their copy in the cache. */
#include "harness/tune/tune.h"

#include "opencl/source.h"
#include "support/cache.h"
#include "support/record.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define JOURNALS "tuning"

/* Times hold only for the very same case, so a journal's key is narrower than a family. What
 * was given up under one --timeout may pass under another. */
void pb_OpenJournal(pb_Journal *journal, const json_t *plan, const pb_Request *request) {
    static const char *const fields[] = {"benchmark", "version", "input_digest",
                                         "options",   "device",  "variant"};
    journal->cached = !request->no_cache;
    pb_Print(journal->key, "%016" PRIx64 " %g", pb_DigestSources(), request->timeout);
    for (size_t index = 0; index < PB_COUNT(fields); index++) {
        char *line = pb_RecordLine(pb_Field(plan, fields[index]));
        pb_Append(journal->key, "%s", line ? line : "");
        free(line);
    }
    size_t size;
    char *text = journal->cached ? pb_CacheLoad(JOURNALS, journal->key, &size) : nullptr;
    json_t *saved = text ? json_loads(text, 0, nullptr) : nullptr;
    free(text);
    journal->entries = saved ? saved : json_pack("{s{} s{} s{}}", "trials", "made", "effects");
}

void pb_ForgetJournal(const pb_Journal *journal) {
    if (journal->cached)
        pb_CacheRemove(JOURNALS, journal->key);
}

static json_t *trials_of(const pb_Journal *journal) {
    return pb_Field(journal->entries, "trials");
}

void pb_NoteTrial(pb_Journal *journal, json_t *trial) {
    json_object_set_new(trials_of(journal), pb_SettingsOf(trial).text, trial);
    char *line = journal->cached ? pb_RecordLine(journal->entries) : nullptr;
    if (line)
        pb_CacheStore(JOURNALS, journal->key, (pb_Bytes){line, strlen(line)});
    free(line);
}

json_t *pb_KnownTrial(const pb_Journal *journal, const char *settings) {
    return json_object_get(trials_of(journal), settings);
}

size_t pb_CountTrials(const pb_Journal *journal) {
    return json_object_size(trials_of(journal));
}

bool pb_IsDropped(const json_t *trial) {
    return pb_Field(trial, "reason") != nullptr;
}

json_t *pb_BestTrial(const pb_Journal *journal) {
    json_t *best = nullptr, *trial;
    const char *settings;
    json_object_foreach(trials_of(journal), settings, trial) {
        if (!pb_IsDropped(trial) &&
            (!best || pb_NumberField(trial, "kernel_ms") < pb_NumberField(best, "kernel_ms")))
            best = trial;
    }
    return best;
}
