/* What every filter's plan starts with. kernels/filter.cl is the device's side of it. */
#ifndef PB_FILTER_PLAN_H
#define PB_FILTER_PLAN_H

#include "filter.h"

typedef enum { PB_IN_BUFFER, PB_IN_IMAGE } pb_Storage;

/* One band on the device. Its input is a slice of the image: the rows that the band reads, from
 * row `slice.first` on. With the border `wrap` it may run past the last row into the first ones. */
typedef struct {
    pb_Argument input, weights, output;
    pb_Band slice;
    int values; /* In a row of the output. */
    int pitch;  /* Values from one row of the output to the next. */
} pb_FilterBuffers;

/* Adds the defines that filter.cl needs, and the three buffers. The output's rows are padded to a
 * multiple of `alignment` values; kernels may write anything in that padding. */
pb_FilterBuffers pb_BeginFilterPlan(pb_Plan *plan, const pb_Filter *filter, pb_Storage storage,
                                    int alignment);

/* A launch with no sizes yet, and with these arguments: the input, the weights, the output and
 * filter.cl's BAND_PARAMETERS. A kernel's own follow, from PB_FILTER_ARGUMENTS on. */
enum { PB_FILTER_ARGUMENTS = 10 };
pb_Launch pb_FilterLaunch(const pb_Plan *plan, const pb_Filter *filter,
                          const pb_FilterBuffers *buffers, const char *kernel);

/* Adds a launch with at least width x height work-items, in groups that suit any device. */
void pb_AddFilterGrid(pb_Plan *plan, pb_Launch launch, int width, int height);

/* Skips the case, because word `method` of `names` cannot run it. */
void pb_SkipMethod(pb_Plan *plan, const char *names, int method);

/* The `opencl_tuned` version of both benchmarks. */
void pb_PlanTunedFilter(const pb_Problem *problem, pb_Plan *plan);

#endif
