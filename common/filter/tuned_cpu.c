/* The CPU shape of opencl_tuned. kernels/filter_cpu.cl has the picture. */
#include "plan.h"

#include <math.h>

enum { TILE_VECTORS = 4, CACHE_LINE = 64, LINE_FLOATS = CACHE_LINE / sizeof(float) };

typedef struct {
    int lanes, tile_rows;
    int chunk, strip;          /* Values in a tile, and across a strip. */
    int ring_rows, ring_pitch; /* In floats. */
} Shape;

/* Rows that are an odd number of cache lines apart do not compete for the cache's sets. With a
 * power of two, streamed stores ran at half speed. */
static int odd_multiple(int value, int step) {
    return (PB_DIVIDE_UP(value, step) | 1) * step;
}

static Shape choose_shape(const pb_Filter *filter, pb_Plan *plan) {
    int native = plan->device->float_lanes;
    Shape shape;
    shape.lanes = pb_IntegerSetting(plan, "lanes", "4 8 16", native >= 8 ? PB_MIN(native, 16) : 4);
    /* 3 x 4 sums, 3 weights and a value fill AVX2's 16 registers. AVX-512 has 32. */
    shape.tile_rows = pb_IntegerSetting(plan, "tile_rows", "1 2 3 4 6", shape.lanes == 16 ? 4 : 3);
    shape.chunk = shape.tile_rows * TILE_VECTORS * shape.lanes;
    shape.ring_rows = filter->mask_height + 2 * shape.tile_rows;

    int ring_floats = pb_IntegerSetting(plan, "ring_kib", "16 32 64 128 256 512", 256) * 256;
    shape.strip = PB_MAX(ring_floats / shape.ring_rows / shape.chunk, 1) * shape.chunk;
    int halo = pb_FilterReach(filter);
    shape.ring_pitch = odd_multiple(shape.strip + halo + 2 * LINE_FLOATS, LINE_FLOATS);
    return shape;
}

static bool has_large_sums(const pb_Filter *filter) {
    double total = 0;
    for (int i = 0; i < filter->taps; i++)
        total += fabsf(filter->weights[i]);
    return filter->type != PB_U8 || UINT8_MAX * total * (filter->separable ? total : 1) > 0x1p30;
}

/* Streaming a part of a cache line is slower than not streaming, and small images stay in cache.
 * A virtual machine reports the whole of a cache that it has only a share of. */
static bool gains_by_streaming(const pb_Filter *filter, const pb_Plan *plan, Shape shape) {
    size_t result_size = pb_types[filter->out_type].size;
    uint64_t values = (uint64_t)filter->width * filter->channels * plan->band.rows;
    return result_size * TILE_VECTORS * shape.lanes >= CACHE_LINE &&
           values * (pb_types[filter->type].size + result_size) >
               PB_MIN(plan->device->cache / 2, 16 << 20);
}

/* Many work-items even out cores of unequal speed, but each must first fill a ring. */
static int default_items_per_core(const pb_Filter *filter, const pb_Plan *plan) {
    double values = (double)filter->width * filter->channels * plan->band.rows;
    double worthwhile = 65536 + (filter->separable ? 8192.0 : 1024.0) * filter->mask_height;
    double items = values / plan->device->compute_units / worthwhile;
    return (int)PB_CLAMP(items, 1, PB_MIN(plan->device->compute_units, 8));
}

/* Picks the grid of work-items that gives each the least to do. A row costs about two chunks more
 * than it has, and a row of the halo about half as much as another. */
static void share_out(int items, int chunks, int rows, int halo_rows, size_t grid[2]) {
    double least = INFINITY;
    for (int across = 1; across <= PB_MIN(items, chunks); across++) {
        int down = PB_MIN(items / across, PB_DIVIDE_UP(rows, 8));
        int item_chunks = PB_DIVIDE_UP(chunks, across), item_rows = PB_DIVIDE_UP(rows, down);
        double cost = (item_chunks + 2) * (item_rows + halo_rows / 2.0);
        if (cost < least) {
            least = cost;
            grid[0] = across;
            grid[1] = down;
        }
    }
}

void pb_PlanTunedCpuFilter(const pb_Filter *filter, pb_Plan *plan) {
    Shape shape = choose_shape(filter, plan);
    int pitch = odd_multiple(filter->out_width * filter->channels, CACHE_LINE);
    pb_FilterBuffers buffers = pb_BeginFilterPlan(plan, filter, PB_IN_BUFFER, pitch);
    plan->source = "filter_cpu.cl";
    pb_Define(plan, "SEPARABLE", filter->separable);
    pb_Define(plan, "LARGE_SUMS", has_large_sums(filter));
    pb_Define(plan, "LANES", shape.lanes);
    pb_Define(plan, "TILE_ROWS", shape.tile_rows);
    pb_Define(plan, "STRIP", shape.strip);
    pb_Define(plan, "RING_PITCH", shape.ring_pitch);
    pb_Define(plan, "STREAM",
              pb_IntegerSetting(plan, "stream", "0 1", gains_by_streaming(filter, plan, shape)));
    pb_Define(plan, "AHEAD", pb_IntegerSetting(plan, "prefetch_rows", "0 2 3 4", 2));

    pb_Launch launch = pb_FilterLaunch(plan, filter, &buffers, "filter_cpu");
    int items_per_core = pb_IntegerSetting(plan, "items_per_core", "1 2 4 8 16",
                                           default_items_per_core(filter, plan));
    share_out(items_per_core * plan->device->compute_units,
              PB_DIVIDE_UP(buffers.values, shape.chunk), plan->band.rows, filter->mask_height - 1,
              launch.global);
    launch.local[0] = launch.local[1] = 1;
    launch.needs_local = true;
    uint64_t scratch = (uint64_t)shape.ring_rows * shape.ring_pitch + (uint64_t)2 * shape.chunk;
    scratch *= sizeof(float) * launch.global[0] * launch.global[1];
    launch.arguments[PB_FILTER_ARGUMENTS] =
        pb_AddBuffer(plan, (pb_Buffer){.name = "rings", .role = PB_SCRATCH, .size = scratch});
    pb_AddLaunch(plan, launch);
}
