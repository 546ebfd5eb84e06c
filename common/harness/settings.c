#include "harness/settings.h"

#include "opencl/source.h"
#include "support/cache.h"
#include "support/record.h"
#include "support/text.h"

#include <inttypes.h>
#include <strings.h>

static bool asks_for(const pb_Request *request, const char *source) {
    return request->settings && strcasecmp(request->settings, source) == 0;
}

const char *pb_GivenSettings(const pb_Request *request) {
    return asks_for(request, "builtin") || asks_for(request, "tuned") ? nullptr : request->settings;
}

bool pb_CheckSettingsUsed(const pb_Plan *plan, pb_Error *error) {
    char names[512] = "";
    for (int index = 0; index < plan->setting_count; index++)
        pb_Append(names, " %s", plan->settings[index].name);
    const char *list = plan->wanted_settings;
    for (pb_Pair pair; pb_NextPair(&list, &pair);) {
        if (!pair.has_value)
            return pb_Fail(error, PB_BAD_USAGE,
                           "--settings takes builtin, tuned or NAME=VALUE,..., not \"%s\"",
                           pair.name.text);
        if (pb_FindWord(names, pair.name.text) < 0)
            return pb_Fail(error, PB_BAD_USAGE, "there is no setting \"%s\" here; %s%s",
                           pair.name.text, names[0] ? "the settings are:" : "this version has none",
                           names);
    }
    return true;
}

typedef struct {
    char text[2048];
} Key;

static Key key_of(const json_t *record) {
    static const char *const fields[] = {"benchmark",   "version",       "family",
                                         "device.name", "device.driver", "device.platform"};
    Key key;
    pb_Print(key.text, "%016" PRIx64, pb_DigestSources());
    for (size_t index = 0; index < PB_COUNT(fields); index++)
        pb_Append(key.text, "\n%s", pb_TextField(record, fields[index]));
    return key;
}

char *pb_LoadTunedSettings(const pb_Request *request, const json_t *record) {
    bool wanted = request->settings ? asks_for(request, "tuned") : !pb_BringsKernels(request);
    size_t size;
    return wanted && !request->no_cache ? pb_CacheLoad("settings", key_of(record).text, &size)
                                        : nullptr;
}

bool pb_StoreTunedSettings(const json_t *record, const char *settings) {
    return pb_CacheStore("settings", key_of(record).text, (pb_Bytes){settings, strlen(settings)});
}

void pb_ClearTunedSettings(const json_t *record) {
    pb_CacheRemove("settings", key_of(record).text);
}
