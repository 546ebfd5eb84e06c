/* `peak`: measures a device's limits afresh, and leaves them in the cache. */
#include "harness/describe.h"
#include "harness/jobs.h"
#include "opencl/devices.h"
#include "support/record.h"
#include "support/text.h"

#include <math.h>

/* Units of work a millisecond, as thousands of millions a second. */
static double giga_rate(double milliseconds_each) {
    return 1e-6 / milliseconds_each;
}

static bool measure_bandwidth(pb_Meter *meter, json_t *rows, pb_Error *error) {
    static const double working_sets[] = {16 << 20, 128 << 20, INFINITY};
    uint64_t previous = 0;
    for (size_t index = 0; index < PB_COUNT(working_sets); index++) {
        uint64_t size = pb_ProbeSize(&meter->queue->device, working_sets[index]);
        double write_ms, copy_ms;
        if (size == previous)
            break;
        if (!pb_AskMeter(meter, PB_WRITE, size, &write_ms, error) ||
            !pb_AskMeter(meter, PB_COPY, size, &copy_ms, error))
            return false;
        json_array_append_new(rows,
                              json_pack("{sI sf sf}", "bytes", (json_int_t)size, "write_gb_per_s",
                                        giga_rate(write_ms), "copy_gb_per_s", giga_rate(copy_ms)));
        previous = size;
    }
    return true;
}

static bool measure(pb_Queue *queue, json_t *peak, pb_Error *error) {
    pb_Meter meter = {queue, .measuring = PB_MEASURE_ALL};
    double multiply_add_ms, difference_ms;
    json_object_set_new(peak, "device", pb_DescribeDevice(&queue->device));
    json_object_set_new(peak, "bandwidth", json_array());
    if (!pb_AskMeter(&meter, PB_MULTIPLY_ADD, 0, &multiply_add_ms, error) ||
        !pb_AskMeter(&meter, PB_DIFFERENCE, 0, &difference_ms, error) ||
        !measure_bandwidth(&meter, pb_Field(peak, "bandwidth"), error))
        return false;
    json_object_update_new(peak, json_pack("{sf sf sf}", "launch_ms", meter.launch_ms,
                                           "fp32_gflop_per_s", 2 * giga_rate(multiply_add_ms),
                                           "differences_gop_per_s", giga_rate(difference_ms)));
    return true;
}

static void print_peak(const json_t *peak) {
    pb_PrintPlain(stdout, pb_TextField(peak, "device.name"));
    printf("\n  empty launch          %9.1f us\n", pb_NumberField(peak, "launch_ms") * 1e3);
    printf("  fp32 multiply-add     %9.1f GFLOP/s\n", pb_NumberField(peak, "fp32_gflop_per_s"));
    printf("  absolute differences  %9.1f G/s\n", pb_NumberField(peak, "differences_gop_per_s"));
    size_t index;
    json_t *row;
    json_array_foreach(pb_Field(peak, "bandwidth"), index, row) {
        printf("  over %4.0f MiB: write   %9.1f GB/s, copy %7.1f GB/s\n",
               pb_NumberField(row, "bytes") / (1 << 20), pb_NumberField(row, "write_gb_per_s"),
               pb_NumberField(row, "copy_gb_per_s"));
    }
}

pb_Status pb_PeakJob(const pb_Request *request, json_t *) {
    pb_Device device;
    pb_Queue queue = {};
    pb_Error error;
    json_t *peak = json_object();
    bool opened = pb_ChooseDevice(request->parameters->platform, request->parameters->device,
                                  &device, &error) &&
                  pb_OpenQueue(&queue, &device, &error);
    queue.use_cache = !request->no_cache;
    queue.clock.choice = (pb_ClockChoice)request->clock;
    bool measured = opened && measure(&queue, peak, &error);
    if (measured)
        (request->json ? pb_PrintJson : print_peak)(peak);
    json_decref(peak);
    pb_CloseQueue(&queue);
    return measured ? PB_DONE : pb_ComplainAs("peak", &error);
}
