/* The plans of the kernels that filter the rows of a staged tile: kernels/tuned_gpu_rows.cl. */
#include "tuned_gpu.h"

enum { FEWEST_DOWN = 8, RUN = 4 };

/* ACROSS x DOWN items, each with SPAN results. */
typedef struct {
    int span, across, down;
} Group;

static const Group smallest_group = {8, 1, FEWEST_DOWN};

/* How many rows of the image fit in local memory; none if the group itself is too large. */
static int room_for_rows(const pb_Filter *filter, const pb_Device *device, Group group) {
    enum { RESERVED = 64, MOST_USEFUL = 64 << 10 };
    int pitch = PB_DIVIDE_UP(group.across * group.span + pb_FilterReach(filter), RUN) | 1;
    int room = (int)PB_MIN(device->local_memory, MOST_USEFUL) - RESERVED;
    return group.across * group.down <= pb_WidestGroup(device)
               ? room / (pitch * RUN * (int)sizeof(float))
               : 0;
}

static Group ask_group(pb_Plan *plan, Group group) {
    group.span = pb_IntegerSetting(plan, "span", "8 16 32", group.span);
    group.across = pb_IntegerSetting(plan, "across", "1 2 4 8 16 32", group.across);
    group.down = pb_IntegerSetting(plan, "down", "8 16 32 64", group.down);
    pb_Define(plan, "SPAN", group.span);
    pb_Define(plan, "ACROSS", group.across);
    pb_Define(plan, "DOWN", group.down);
    return group;
}

static int ask_depth(pb_Plan *plan, int depth) {
    depth = pb_IntegerSetting(plan, "depth", "2 4 8 16", depth);
    pb_Define(plan, "DEPTH", depth);
    return depth;
}

/* Between two passes, even the lowest band has a row of floats for each tap of the column. */
static bool fits_tile(const pb_Filter *filter, const pb_Device *device) {
    enum { SPARE_ROWS = 32, PADDING = 128 };
    uint64_t row_size = (uint64_t)(filter->out_width * filter->channels + PADDING) * sizeof(float);
    if (filter->separable && row_size * (filter->mask_height + SPARE_ROWS) > device->max_buffer)
        return false;
    return room_for_rows(filter, device, smallest_group) >= FEWEST_DOWN;
}

/* Long spans share each weight among more sums; short ones make more items. */
static Group builtin_group(const pb_Filter *filter, const pb_Device *device, int mask_height) {
    pb_Load load = pb_FilterLoad(filter, device);
    bool light = filter->taps <= 125 && (filter->channels == 1 || filter->type == PB_F32);
    bool narrow = load == PB_SMALL || (light && load == PB_MEDIUM);
    Group group = filter->separable ? (Group){16, 8, 8}
                  : load == PB_TINY ? (Group){8, 8, 32}
                  : narrow          ? (Group){16, 4, 32}
                  : light           ? (Group){16, 8, 32}
                                    : (Group){32, 4, 32};
    while (room_for_rows(filter, device, group) < group.down + PB_MIN(mask_height, 8) - 1) {
        if (group.down == FEWEST_DOWN && group.across == 1)
            return smallest_group;
        if (group.down > FEWEST_DOWN)
            group.down /= 2;
        else
            group.across /= 2;
    }
    return group;
}

/* The rows that `filter_tile` writes. */
static int tiled_rows(const pb_Filter *filter, const pb_Plan *plan) {
    return plan->band.rows + (filter->separable ? filter->mask_height - 1 : 0);
}

pb_Launch pb_TileLaunch(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan) {
    const pb_Device *device = plan->device;
    int mask_height = filter->separable ? 1 : filter->mask_height;
    Group group = ask_group(plan, builtin_group(filter, device, mask_height));
    int mask_rows = room_for_rows(filter, device, group) - group.down + 1;
    if (mask_rows < 1)
        pb_Skip(plan, "this tile is too large for \"%s\"", device->name);
    else
        pb_Define(plan, "MASK_ROWS",
                  PB_DIVIDE_UP(mask_height, PB_DIVIDE_UP(mask_height, mask_rows)));
    pb_Launch launch = pb_LaunchWithMask(plan, filter, buffers, "filter_tile");
    pb_SetTiles(&launch, group.across * group.down,
                PB_DIVIDE_UP(buffers->values, group.across * group.span),
                PB_DIVIDE_UP(tiled_rows(filter, plan), group.down));
    return launch;
}

static void plan_tile(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan) {
    plan->source = filter->separable ? "tuned_gpu_passes.cl" : "tuned_gpu_tile.cl";
    pb_Launch launch = pb_TileLaunch(filter, buffers, plan);
    if (!filter->separable) {
        pb_AddLaunch(plan, launch);
        return;
    }

    int depth = ask_depth(plan, 8);
    pb_Launch columns = pb_LaunchWithMask(plan, filter, buffers, "filter_columns");
    uint64_t size = (uint64_t)(tiled_rows(filter, plan) + depth) * buffers->pitch * sizeof(float);
    columns.arguments[0] = launch.arguments[2] = pb_AddScratch(plan, "lines", size);
    pb_AddLaunch(plan, launch);
    pb_AddFilterGrid(plan, columns, PB_DIVIDE_UP(buffers->values, RUN),
                     PB_DIVIDE_UP(plan->band.rows, depth));
}

const pb_GpuMethod pb_gpu_tile = {fits_tile, nullptr, plan_tile};

/* A fused tile has `height` rows of results, of which an item sums `depth` down the column. */
typedef struct {
    Group group;
    int height, depth;
} Fused;

static const Fused low_tile = {{16, 4, 32}, 32, 4}, square_tile = {{16, 4, 32}, 64, 8};

static int room_for_results(const pb_Filter *filter, const pb_Device *device, Group group) {
    return room_for_rows(filter, device, group) - filter->mask_height + 1;
}

static bool fits_fused(const pb_Filter *filter, const pb_Device *device) {
    return filter->separable && room_for_results(filter, device, low_tile.group) >= low_tile.height;
}

/* Otherwise too many of the rows that a tile filters are only its margin. */
static bool suits_fused(const pb_Filter *filter, const pb_Device *device) {
    return 3 * room_for_results(filter, device, low_tile.group) >= 4 * filter->mask_height;
}

/* Large tiles have less margin. Where memory sets the pace, more items keep more loads going. */
static Fused builtin_fused(const pb_Filter *filter, const pb_Device *device) {
    pb_Load load = pb_FilterLoad(filter, device);
    int taps = filter->mask_height;
    if (load <= PB_SMALL || (taps <= 7 && load == PB_MEDIUM && filter->channels == 1))
        return low_tile;
    Fused best = square_tile;
    bool wide_loads = filter->type == PB_F32 && pb_RowAlignment(filter) >= 8;
    if (taps <= 11 || (taps <= 24 && filter->channels == 1))
        best = (Fused){{16, 8, 32}, taps <= 11 || wide_loads ? 48 : 64, 8};
    else if (taps <= 24)
        best = (Fused){{32, 2, 64}, 64, 8};
    if (room_for_results(filter, device, best.group) >= best.height)
        return best;
    bool square_fits = room_for_results(filter, device, square_tile.group) >= square_tile.height;
    return square_fits ? square_tile : low_tile;
}

static void plan_fused(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan) {
    Fused builtin = builtin_fused(filter, plan->device);
    Group group = ask_group(plan, builtin.group);
    int height = pb_IntegerSetting(plan, "height", "16 32 48 64 96", builtin.height);
    ask_depth(plan, builtin.depth);
    if (height > room_for_results(filter, plan->device, group))
        pb_Skip(plan, "this tile is too large for \"%s\"", plan->device->name);

    plan->source = "tuned_gpu_fused.cl";
    pb_Define(plan, "HEIGHT", height);
    pb_Launch launch = pb_LaunchWithMask(plan, filter, buffers, "filter_fused");
    pb_SetTiles(&launch, group.across * group.down,
                PB_DIVIDE_UP(buffers->values, group.across * group.span),
                PB_DIVIDE_UP(plan->band.rows, height));
    pb_AddLaunch(plan, launch);
}

const pb_GpuMethod pb_gpu_fused = {fits_fused, suits_fused, plan_fused};
