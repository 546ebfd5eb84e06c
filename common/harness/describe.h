/* Filling in a run's record, part by part as each becomes known. docs/records.md has the fields. */
#ifndef PB_DESCRIBE_H
#define PB_DESCRIBE_H

#include "harness/run.h"
#include "opencl/limits.h"

json_t *pb_DescribeDevice(const pb_Device *device);

/* What ran. */
json_t *pb_RecordRequest(const pb_Request *request);
void pb_RecordProblem(json_t *record, const pb_Problem *problem);
void pb_RecordPlan(const pb_Run *run);
void pb_RecordProgram(json_t *record, pb_Origin origin, const char *name,
                      const pb_Program *program /* Null if it did not build */);
void pb_RecordLaunches(json_t *record, const pb_Execution *execution);

/* How long it took. */
void pb_RecordKernelTimes(const pb_Run *run);
void pb_RecordLimit(json_t *record, const pb_Limit *limit, bool cached);
void pb_RecordSuccess(const pb_Run *run);

#endif
