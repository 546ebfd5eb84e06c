/* The GPU shape of `opencl_tuned`: five methods, each with kernels of its own. */
#ifndef PB_TUNED_GPU_H
#define PB_TUNED_GPU_H

#include "plan.h"

#include <parboil/shape.h>

typedef struct {
    /* Whether it can run this filter on this device, and is then likely to beat `tile`. */
    bool (*fits)(const pb_Filter *filter, const pb_Device *device);
    bool (*suits)(const pb_Filter *filter, const pb_Device *device);
    void (*plan)(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan);
} pb_GpuMethod;

extern const pb_GpuMethod pb_gpu_fft, pb_gpu_matrix, pb_gpu_march, pb_gpu_fused, pb_gpu_tile;

/* Whether any method fits. The CPU shape needs no local memory, and runs where none does. */
bool pb_FitsGpuShape(const pb_Filter *filter, const pb_Device *device);
void pb_PlanTunedGpuFilter(const pb_Filter *filter, pb_Plan *plan);

/* How much of the device an image keeps busy. Smaller ones get more, smaller tiles. */
typedef enum { PB_TINY, PB_SMALL, PB_MEDIUM, PB_LARGE } pb_Load;
pb_Load pb_FilterLoad(const pb_Filter *filter, const pb_Device *device);

/* The largest power of two, up to 16, that divides the bytes in a row of the image. */
int pb_RowAlignment(const pb_Filter *filter);

/* pb_FilterLaunch, for a kernel that has tuned_gpu_weights.cl's MASK_PARAMETER. */
pb_Launch pb_LaunchWithMask(const pb_Plan *plan, const pb_Filter *filter,
                            const pb_FilterBuffers *buffers, const char *kernel);

/* The launch of `filter_tile`, with its settings and defines. */
pb_Launch pb_TileLaunch(const pb_Filter *filter, const pb_FilterBuffers *buffers, pb_Plan *plan);

/* Gives a launch `across` x `down` groups of exactly `items`. */
void pb_SetTiles(pb_Launch *launch, int items, int across, int down);

#endif
