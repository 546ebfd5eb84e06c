/* What the two shapes of `opencl_tuned` share. */
#ifndef SAD_TUNED_H
#define SAD_TUNED_H

#include "sad.h"

#include <parboil/shape.h>

/* A band's share of the two pictures, as kernel arguments. Both buffers have rows of `sad->width`
 * u16 pixels. The reference has `height` rows, of which `above` lie above the band; clamping to
 * those rows is the same as clamping to the picture. */
typedef struct {
    pb_Argument frame, reference;
    pb_Argument above, height;
} sad_Inputs;

/* Adds the band's result, arranged as `plan->layout` says. */
pb_Argument sad_add_result(const sad_Problem *sad, pb_Plan *plan);

/* Each sets the plan's source, layout and launches. RANGE and DEEP (whether there are pixels above
 * 255) are defined for it. */
void sad_plan_cpu(const sad_Problem *sad, const sad_Inputs *inputs, pb_Plan *plan);
void sad_plan_gpu(const sad_Problem *sad, const sad_Inputs *inputs, pb_Plan *plan);

/* Only the GPU shape needs local memory, and 64-bit integers for deep pixels. */
bool sad_fits_gpu(const sad_Problem *sad, const pb_Device *device);

#endif
