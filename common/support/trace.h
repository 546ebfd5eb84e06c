/* A timeline in the Trace Event Format, which Perfetto opens. */
#ifndef PB_TRACE_H
#define PB_TRACE_H

#include <jansson.h>
#include <parboil/error.h>

typedef enum { PB_HOST_TRACK = 1, PB_DEVICE_TRACK } pb_Track;

json_t *pb_NewTrace();

/* Times are pb_Now's. A null trace keeps nothing. */
void pb_Trace(json_t *trace, pb_Track track, const char *name, double start, double end);

void pb_WriteTrace(json_t *trace, FILE *file);

#endif
