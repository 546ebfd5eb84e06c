/* Summaries of timing samples that assume nothing about their distribution. */
#ifndef PB_STATISTICS_H
#define PB_STATISTICS_H

#include <stddef.h>

typedef struct {
    double median, min;
    double ci_low, ci_high; /* The median's 95% interval; under six samples, their whole range. */
} pb_Summary;

/* Sorts the samples, of which there is at least one. */
pb_Summary pb_Summarise(double *samples, size_t count);

#endif
