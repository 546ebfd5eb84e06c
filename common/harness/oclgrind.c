#include "harness/oclgrind.h"

#include "support/files.h"

#include <stdlib.h>
#include <string.h>

#define UNINITIALIZED "OCLGRIND_UNINITIALIZED"

/* Oclgrind 21.10 takes pixels of an image for uninitialised at random, so that check is off for
 * plans with images. A context reads the variable when it is created. */
static void choose_checks(const pb_Plan *plan, pb_Queue *queue) {
    bool has_image = false;
    for (int index = 0; index < plan->buffer_count; index++)
        has_image = has_image || plan->buffers[index].width;
    const char *state = getenv(UNINITIALIZED);
    if (state && strcmp(state, has_image ? "1" : "paused") == 0) {
        pb_CloseQueue(queue);
        setenv(UNINITIALIZED, has_image ? "paused" : "1", true);
    }
}

/* A probe proves nothing here, as Oclgrind compiles more than it can run. */
bool pb_PrepareOclgrind(const pb_Plan *plan, pb_Queue *queue, pb_Error *error) {
    if (strcmp(plan->device->platform, "Oclgrind") != 0)
        return true;
    choose_checks(plan, queue);
    return !plan->probe ||
           pb_Fail(error, PB_SKIPPED, "Oclgrind does not simulate %s", plan->probed);
}

/* No call fails; Oclgrind only writes to its log. */
bool pb_HeedOclgrind(pb_Error *error) {
    const char *path = getenv("OCLGRIND_LOG");
    char *log = path ? pb_ReadText(path, error) : nullptr;
    const char *first = log ? log + strspn(log, "\n") : "";
    bool clean = !*first || pb_Fail(error, PB_RUN_FAILED, "Oclgrind reports: %.*s",
                                    (int)strcspn(first, "\n"), first);
    free(log);
    return clean;
}
