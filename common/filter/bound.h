/* The error bound, which docs/filters.md defines. */
#ifndef PB_BOUND_H
#define PB_BOUND_H

#include "filter.h"

/* Values are judged this many at a time. */
enum { PB_BLOCK = 32 };

/* A sum may be off by relative * (the sum of |weight * pixel|) + absolute, before it is rounded. */
typedef struct {
    double relative, absolute;
    pb_Type type;
    pb_Rounding rounding;
} pb_Bound;

/* The values that a block of outputs may have. Both ends are NaN where the output must be. */
typedef struct {
    double low[PB_BLOCK], high[PB_BLOCK];
} pb_Ranges;

pb_Bound pb_FilterBound(const pb_Filter *filter);

/* From a block's exact sums, and its sums of |weight * pixel|. The latter's signs are ignored. */
void pb_AllowedRanges(const pb_Bound *bound, const double *sums, const double *magnitudes,
                      pb_Ranges *ranges);

/* Adds the unit in the last place by which a golden output may differ. */
void pb_WidenRanges(pb_Type type, pb_Ranges *ranges);

/* The place of the first of `count` values outside its range, or -1. `found` is the value. */
int pb_FindOutlier(const pb_Ranges *ranges, pb_Type type, const void *values, int count,
                   double *found);

#endif
