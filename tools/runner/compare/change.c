/* Whether two sets of runs differ. The unit is one process's median, as processes differ far more
 * than the samples within one do. Times are logarithms here, so that ratios are differences. */
#include "compare.h"

#include "support/record.h"
#include "support/statistics.h"

#include <math.h>
#include <stdlib.h>

/* Standard deviations that leave 5% on each side of an interval. */
static const double CONFIDENCE = 1.645;

/* How many times the other runs' spread an outlier lies from their median. */
static const double OUTLIER_DISTANCE = 3;

typedef struct {
    double *values; /* Sorted. */
    size_t count;
    double median;
} Times;

static Times read_times(const json_t *runs, double *values) {
    Times times = {values, json_array_size(runs), 0};
    for (size_t index = 0; index < times.count; index++)
        values[index] = log(pb_NumberField(json_array_get(runs, index), "kernel_ms.median"));
    times.median = pb_Summarise(values, times.count).median;
    return times;
}

static double reach(Times times) {
    return fmax(times.median - times.values[0], times.values[times.count - 1] - times.median);
}

static double spread(Times times) {
    return times.values[times.count - 1] - times.values[0];
}

static Times without_farthest(Times times) {
    times.values += times.median - times.values[0] == reach(times);
    times.count--;
    return times;
}

/* Among few runs, one stray would stretch the interval over any change. */
static void drop_outliers(Times *old, Times *new, double threshold) {
    Times old_rest = without_farthest(*old), new_rest = without_farthest(*new);
    double far = OUTLIER_DISTANCE * fmax(fmax(spread(old_rest), spread(new_rest)), threshold / 2);
    *old = reach(*old) > far ? old_rest : *old;
    *new = reach(*new) > far ? new_rest : *new;
}

/* Other work only ever slows a run. These are the fastest, up to the first wide gap. */
static Times undisturbed(Times times, double threshold) {
    Times kept = {times.values, PB_MIN(times.count, ENOUGH_RUNS), 0};
    while (kept.count < times.count && times.values[kept.count] - times.values[kept.count - 1] <=
                                           OUTLIER_DISTANCE * fmax(spread(kept), threshold / 2))
        kept.count++;
    kept.median = pb_Summarise(kept.values, kept.count).median;
    return kept;
}

static size_t count_differences_up_to(Times old, Times new, double bound) {
    size_t count = 0, within = 0;
    for (size_t index = 0; index < old.count; index++) {
        while (within < new.count && new.values[within] - old.values[index] <= bound)
            within++;
        count += within;
    }
    return count;
}

/* Of all differences between a new and an old time, the one of this rank, from 0. Bisection finds
 * it without making the list, whose length is the product of the counts. */
static double ranked_difference(Times old, Times new, size_t rank) {
    double low = new.values[0] - old.values[old.count - 1];
    double high = new.values[new.count - 1] - old.values[0];
    while (high - low > 1e-9) {
        double middle = (low + high) / 2;
        if (count_differences_up_to(old, new, middle) > rank)
            high = middle;
        else
            low = middle;
    }
    return high;
}

/* The interval of the Mann-Whitney test, which assumes nothing about the distribution. */
static Change change_by_ranks(Times old, Times new) {
    size_t pairs = old.count * new.count;
    double deviation = sqrt((double)pairs * (double)(old.count + new.count + 1) / 12);
    size_t tail = (size_t)fmax(0, (double)pairs / 2 - CONFIDENCE * deviation - 0.5);
    return (Change){exp(old.median), exp(new.median), exp(ranked_difference(old, new, tail)),
                    exp(ranked_difference(old, new, pairs - 1 - tail)), false};
}

/* The median that a run would have in the calmest moment seen: the fastest sample, times the usual
 * ratio of a run's median to its minimum. Fast outliers are left out. NaN without minima. */
static double calmest_median(const json_t *runs, Times kept) {
    double *ratios = calloc(json_array_size(runs), sizeof(double)), fastest = INFINITY;
    size_t count = 0, index;
    json_t *run;
    json_array_foreach(runs, index, run) {
        double median = pb_NumberField(run, "kernel_ms.median");
        double minimum = pb_NumberField(run, "kernel_ms.min");
        if (log(median) >= kept.values[0] && minimum > 0) {
            fastest = fmin(fastest, minimum);
            ratios[count++] = median / minimum;
        }
    }
    double calmest = count > 0 ? fastest * pb_Summarise(ratios, count).median : NAN;
    free(ratios);
    return calmest;
}

static bool is_decisive(Change change, double threshold) {
    return change.low > 1 + threshold || change.high < 1 / (1 + threshold);
}

/* The lowest or highest end of any run's interval. `pick` is fmin or fmax, which pass over NaN. */
static double outermost(const json_t *runs, const char *field, double (*pick)(double, double)) {
    double end = NAN;
    size_t index;
    json_t *run;
    json_array_foreach(runs, index, run) {
        end = pick(end, pick(pb_NumberField(run, field), pb_NumberField(run, "kernel_ms.median")));
    }
    return end;
}

static Change change_by_intervals(const json_t *old_runs, const json_t *new_runs, Times old,
                                  Times new) {
    return (Change){exp(old.median), exp(new.median),
                    outermost(new_runs, "kernel_ms.ci_low", fmin) /
                        outermost(old_runs, "kernel_ms.ci_high", fmax),
                    outermost(new_runs, "kernel_ms.ci_high", fmax) /
                        outermost(old_runs, "kernel_ms.ci_low", fmin),
                    true};
}

static Change change_by_runs(const json_t *old_runs, const json_t *new_runs, Times old, Times new,
                             double threshold) {
    drop_outliers(&old, &new, threshold);
    Change change = change_by_ranks(old, new);
    Change calm = change_by_ranks(undisturbed(old, threshold), undisturbed(new, threshold));
    if (!is_decisive(change, threshold) && is_decisive(calm, threshold))
        change = calm;

    /* A busy spell can slow every run of one batch, but seldom every sample. So the interval
     * reaches towards no change as far as the calmest moments do. */
    double best = calmest_median(new_runs, new) / calmest_median(old_runs, old);
    if (best > 0) {
        change.low = fmin(change.low, fmax(best, 1));
        change.high = fmax(change.high, fmin(best, 1));
    }
    return change;
}

Change estimate_change(const json_t *old_runs, const json_t *new_runs, double threshold) {
    double *values = calloc(json_array_size(old_runs) + json_array_size(new_runs), sizeof(double));
    Times old = read_times(old_runs, values), new = read_times(new_runs, values + old.count);
    Change change = PB_MIN(old.count, new.count) < ENOUGH_RUNS
                        ? change_by_intervals(old_runs, new_runs, old, new)
                        : change_by_runs(old_runs, new_runs, old, new, threshold);
    free(values);
    return change;
}
