/* Where a plan's settings come from: the command line, an earlier `tune`, or the version itself. */
#ifndef PB_SETTINGS_H
#define PB_SETTINGS_H

#include "harness/request.h"

/* The NAME=VALUE,... of --settings; null where it gives none. */
const char *pb_GivenSettings(const pb_Request *request);

/* Refuses a wanted setting that the plan did not declare. */
bool pb_CheckSettingsUsed(const pb_Plan *plan, pb_Error *error);

/* Tuned settings are kept for a record's device, driver, version and family of problems, and for
 * these kernel sources. Loading gives text to free, or null if none are kept or wanted. */
char *pb_LoadTunedSettings(const pb_Request *request, const json_t *record);
bool pb_StoreTunedSettings(const json_t *record, const char *settings);
void pb_ClearTunedSettings(const json_t *record);

#endif
