/* Choosing among the CPU shape's methods, and sharing the image out among work-items. */
#include "tuned_cpu.h"

#include <math.h>

#define METHOD_NAMES "dot panel march direct fft ring"
static const pb_CpuMethod *const methods[] = {&pb_cpu_dot,    &pb_cpu_panel, &pb_cpu_march,
                                              &pb_cpu_direct, &pb_cpu_fft,   &pb_cpu_ring};

/* The first that suits, else the last. */
static int best_method(const pb_Filter *filter, const pb_Plan *plan, int lanes) {
    const int last = (int)PB_COUNT(methods) - 1;
    for (int index = 0; index < last; index++)
        if (methods[index]->fits(filter, plan->device) &&
            methods[index]->suits(filter, plan, lanes))
            return index;
    return last;
}

static bool has_large_sums(const pb_Filter *filter) {
    double total = 0;
    for (int i = 0; i < filter->taps; i++)
        total += fabsf(filter->weights[i]);
    return filter->type != PB_U8 || UINT8_MAX * total * (filter->separable ? total : 1) > 0x1p30;
}

/* Small images stay in cache, and streaming a part of a cache line is slower than not streaming. A
 * virtual machine reports the whole of a cache that it has only a share of. */
static void choose_stores(const pb_Filter *filter, pb_CpuShape shape, int lanes, pb_Plan *plan) {
    size_t result_size = pb_types[filter->out_type].size;
    uint64_t values = (uint64_t)filter->width * filter->channels * plan->band.rows;
    uint64_t size = values * (pb_types[filter->type].size + result_size);
    uint64_t room = PB_MIN(plan->device->cache / 2, 16 << 20);
    bool gains = result_size * shape.tile_vectors * lanes >= PB_CACHE_LINE &&
                 size > (shape.can_fetch_results ? 3 * room : room);
    bool stream = !shape.rewrites_results && pb_IntegerSetting(plan, "stream", "0 1", gains);
    pb_Define(plan, "STREAM", stream);
    pb_Define(plan, "FETCH_RESULTS", shape.can_fetch_results && !stream && size > room);
}

/* Many shares even out cores of unequal speed. */
static int default_items_per_core(const pb_Filter *filter, pb_CpuShape shape, const pb_Plan *plan) {
    double values = (double)filter->width * filter->channels * plan->band.rows;
    double items = values / plan->device->compute_units / shape.worthwhile;
    int most = PB_CLAMP(plan->device->compute_units, 4, 8);
    return 1 << ilogb(PB_CLAMP(items, 1, most));
}

/* The largest share of `total`, when it is dealt out in multiples of `step`. */
static int largest_share(int total, int step, int shares) {
    return PB_DIVIDE_UP(PB_DIVIDE_UP(total, step), shares) * step;
}

/* Picks the grid of shares that makes each the least work. */
static void share_out(int items, pb_CpuShape shape, int values, int rows, int halo_rows,
                      size_t grid[2]) {
    double least = INFINITY;
    for (int across = 1; across <= PB_MIN(items, PB_DIVIDE_UP(values, shape.grain_values));
         across++) {
        int down = PB_MIN(items / across, PB_DIVIDE_UP(rows, PB_MAX(shape.grain_rows, 8)));
        double cost = (largest_share(values, shape.grain_values, across) + shape.row_cost) *
                      (largest_share(rows, shape.grain_rows, down) + halo_rows * shape.halo_cost);
        if (cost < least) {
            least = cost;
            grid[0] = across;
            grid[1] = down;
        }
    }
}

static void add_launch(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_CpuShape shape,
                       pb_Plan *plan) {
    pb_Launch launch = pb_FilterLaunch(plan, filter, buffers, "filter_cpu");
    int items_per_core = pb_IntegerSetting(plan, "items_per_core", "1 2 4 8 16",
                                           default_items_per_core(filter, shape, plan));
    share_out(items_per_core * plan->device->compute_units, shape, buffers->values, plan->band.rows,
              filter->mask_height - 1, launch.global);
    launch.local[0] = launch.local[1] = 1;
    launch.needs_local = true;
    uint64_t shares = launch.global[0] * launch.global[1];
    /* Small shares at the end let the cores finish together. The first are then twice the mean. */
    bool tapers = shares >= 2 * (uint64_t)plan->device->compute_units;
    pb_Argument *own = launch.arguments + PB_FILTER_ARGUMENTS;
    own[0] = pb_AddScratch(plan, "scratch", sizeof(float) * shape.scratch_floats * shares);
    own[1] = pb_AddCounter(plan, "tickets");
    own[2] = pb_Int(tapers);
    pb_AddLaunch(plan, launch);
}

void pb_PlanTunedCpuFilter(const pb_Filter *filter, pb_Plan *plan) {
    const pb_Device *device = plan->device;
    int native = device->float_lanes >= 8 ? PB_MIN(device->float_lanes, 16) : 4;
    int lanes = pb_IntegerSetting(plan, "lanes", "4 8 16", native);
    int method = pb_NamedSetting(plan, "method", METHOD_NAMES, best_method(filter, plan, lanes));
    if (!methods[method]->fits(filter, device)) {
        pb_SkipMethod(plan, METHOD_NAMES, method);
        return;
    }
    int pitch = pb_OddMultiple(filter->out_width * filter->channels, PB_CACHE_LINE);
    pb_FilterBuffers buffers = pb_BeginFilterPlan(plan, filter, PB_IN_BUFFER, pitch);
    pb_CpuShape shape = methods[method]->plan(filter, lanes, plan);
    pb_Define(plan, "SEPARABLE", filter->separable);
    pb_Define(plan, "LARGE_SUMS", has_large_sums(filter));
    pb_Define(plan, "LANES", lanes);
    pb_Define(plan, "TILE_VECTORS", shape.tile_vectors);
    pb_Define(plan, "GRAIN_VALUES", shape.grain_values);
    pb_Define(plan, "GRAIN_ROWS", shape.grain_rows);
    pb_Define(plan, "STRIP", shape.strip);
    pb_Define(plan, "STRIP_GRAIN", shape.strip_grain);
    pb_Define(plan, "SCRATCH_FLOATS", shape.scratch_floats);
    choose_stores(filter, shape, lanes, plan);
    add_launch(filter, &buffers, shape, plan);
}
