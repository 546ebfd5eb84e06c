/* The things that an executable can be asked to do. Each gives its exit status. */
#ifndef PB_JOBS_H
#define PB_JOBS_H

#include "harness/request.h"

/* `arguments` are those after the job's name, from which the request was read. */
typedef pb_Status pb_Job(const pb_Request *request, json_t *arguments);

pb_Job pb_RunJob, pb_ServeJob, pb_DescribeJob, pb_HelpJob, pb_DevicesJob, pb_PeakJob, pb_CheckJob;
pb_Job pb_TuneJob, pb_ExportJob;

/* Prints an error under the benchmark's name, and gives its status. */
pb_Status pb_Complain(const pb_Error *error);

/* The same under a job's name, for those that have nothing to do with the benchmark. */
pb_Status pb_ComplainAs(const char *name, const pb_Error *error);

/* Prints a run's record in the form that was asked for, and gives its exit status. */
pb_Status pb_ShowOutcome(const pb_Request *request, const json_t *record);

#endif
