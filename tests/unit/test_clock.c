/* Judging a device's clock, and deciding when to stop sampling, on made-up times. */
#include "unit.h"

#include "opencl/sampling.h"

#include <stdlib.h>

/* Ten passes, 1 ms apart, each a 5 us kernel that the host waits 50 us for. */
static const char *fault_at_rate(double rate) {
    pb_Clock clock = {};
    for (int pass = 0; pass < 10; pass++) {
        double start = 100 + pass * 1e-3, tick = 1e9 * rate;
        pb_Sighting seen = {start,
                            start + 5e-6,
                            start + 50e-6,
                            (cl_ulong)(start * tick),
                            (cl_ulong)((start + 20e-6) * tick),
                            (cl_ulong)((start + 25e-6) * tick)};
        pb_WatchClock(&clock, &(pb_Device){.timer_resolution = 1}, &seen);
    }
    return clock.fault;
}

static void short_kernels_still_show_a_scaled_clock(void **) {
    assert_null(fault_at_rate(1));
    assert_null(fault_at_rate(1.01));
    assert_string_equal(fault_at_rate(1.2), "the device's event times run fast");
    assert_string_equal(fault_at_rate(0.8), "the device's event times run slow");
}

static bool take_steady_time(void *, pb_Pass *pass, pb_Error *) {
    pass->host_ms = 1;
    return true;
}

static bool take_ever_longer(void *count, pb_Pass *pass, pb_Error *) {
    pass->host_ms = ++*(double *)count;
    return true;
}

static size_t count_samples(pb_Sampler sampler) {
    pb_Samples samples;
    pb_Error error;
    sampler.clock = &(pb_Clock){.choice = PB_HOST_CLOCK};
    assert_true(pb_TakeSamples(&sampler, &samples, &error));
    free(samples.passes);
    return samples.count + 1;
}

static void sampling_ends_at_precision_budget_or_count(void **) {
    double passes = 0;
    assert_int_equal(count_samples((pb_Sampler){take_ever_longer, &passes, .wanted = 1}), 1);
    assert_true(passes == 0);
    assert_int_equal(count_samples((pb_Sampler){take_steady_time, .wanted = 40}), 40);
    assert_int_equal(count_samples((pb_Sampler){take_steady_time, .budget = 1000}), 17);
    assert_int_equal(count_samples((pb_Sampler){take_ever_longer, &passes, .budget = -1}), 2);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_kernels_still_show_a_scaled_clock),
        cmocka_unit_test(sampling_ends_at_precision_budget_or_count),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
