/* The CPU shape of opencl_tuned. kernels/filter_cpu.cl has the picture. */
#include "plan.h"

enum { TILE_VECTORS = 4, LINE_FLOATS = 16 };

typedef struct {
    int lanes, tile_rows;
    int strip;            /* Values across. */
    int ring_rows, pitch; /* A work-item's scratch, in floats. */
} Shape;

static Shape choose_shape(const pb_Filter *filter, pb_Plan *plan) {
    int native = plan->device->float_lanes;
    Shape shape;
    shape.lanes = pb_IntegerSetting(plan, "lanes", "4 8 16",
                                    native >= 16  ? 16
                                    : native >= 8 ? 8
                                                  : 4);
    /* 3 x 4 sums, 3 weights and a value fill AVX2's 16 registers. */
    shape.tile_rows = pb_IntegerSetting(plan, "tile_rows", "1 2 3 4 6", shape.lanes == 16 ? 4 : 3);
    shape.ring_rows = filter->mask_height - 1 + 2 * shape.tile_rows;

    int chunk = shape.tile_rows * TILE_VECTORS * shape.lanes;
    int ring_kib = pb_IntegerSetting(plan, "ring_kib", "16 24 32 64 128 256 512", 128);
    shape.strip = PB_MAX(ring_kib * 1024 / (int)sizeof(float) / shape.ring_rows / chunk, 1) * chunk;
    /* An odd number of cache lines spreads the rows over the cache's sets. */
    int halo = (filter->mask_width - 1) * filter->channels + 2 * LINE_FLOATS;
    shape.pitch = (PB_DIVIDE_UP(shape.strip + halo, LINE_FLOATS) | 1) * LINE_FLOATS;
    return shape;
}

void pb_PlanTunedCpuFilter(const pb_Filter *filter, pb_Plan *plan) {
    Shape shape = choose_shape(filter, plan);
    /* Streams of stores that are a multiple of 1 KiB apart get in each other's way. */
    int lines = PB_DIVIDE_UP(filter->out_width * filter->channels, 64) | 1;
    pb_FilterBuffers buffers = pb_BeginFilterPlan(plan, filter, PB_IN_BUFFER, lines * 64);
    plan->source = "filter_cpu.cl";
    pb_Define(plan, "SEPARABLE", filter->separable);
    pb_Define(plan, "LANES", shape.lanes);
    pb_Define(plan, "TILE_ROWS", shape.tile_rows);
    pb_Define(plan, "STRIP", shape.strip);
    pb_Define(plan, "RING_PITCH", shape.pitch);
    pb_Define(
        plan, "STREAM",
        pb_IntegerSetting(plan, "stream", "0 1",
                          TILE_VECTORS * shape.lanes * pb_types[filter->out_type].size >= 64));
    pb_Define(plan, "AHEAD", pb_IntegerSetting(plan, "prefetch_rows", "0 1 2 4 8", 1));

    int items =
        plan->device->compute_units * pb_IntegerSetting(plan, "items_per_core", "1 2 4 8", 2);
    int across = PB_CLAMP(buffers.values / shape.strip, 1, items);
    while (items % across)
        across--;
    int down = PB_MIN(items / across, PB_DIVIDE_UP(plan->band.rows, 4 * shape.tile_rows));
    uint64_t size = sizeof(float) * (uint64_t)across * down * (shape.ring_rows + 2) * shape.pitch;
    pb_Launch launch = pb_FilterLaunch(plan, filter, &buffers, "filter_cpu");
    launch.arguments[PB_FILTER_ARGUMENTS] =
        pb_AddBuffer(plan, (pb_Buffer){.name = "rings", .role = PB_SCRATCH, .size = size});
    launch.global[0] = across;
    launch.global[1] = down;
    launch.local[0] = launch.local[1] = 1;
    pb_AddLaunch(plan, launch);
}
