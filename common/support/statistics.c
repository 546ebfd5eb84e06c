#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* How many samples may be left out at each end. The number that fall below the true median is
 * binomial, and each tail may hold 2.5%. */
static size_t samples_outside_interval(size_t count) {
    double log_chance = -(double)count * M_LN2, tail = exp(log_chance);
    for (size_t below = 1;; below++) {
        log_chance += log((double)(count - below + 1) / (double)below);
        tail += exp(log_chance);
        if (tail > 0.025)
            return below - 1;
    }
}

pb_Summary pb_Summarise(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    size_t outside = samples_outside_interval(count);
    return (pb_Summary){
        .median = (samples[(count - 1) / 2] + samples[count / 2]) / 2,
        .min = samples[0],
        .ci_low = samples[outside],
        .ci_high = samples[count - 1 - outside],
    };
}
