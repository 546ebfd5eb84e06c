/* For versions that have one kernel shaped for CPUs and another for GPUs. */
#ifndef PARBOIL_SHAPE_H
#define PARBOIL_SHAPE_H

#include <parboil/plan.h>

/* Work-items that an NVIDIA GPU runs in step. Groups that are multiples of it suit others too. */
enum { PB_WARP = 32 };

/* Declares the setting `shape`, and says whether it is `gpu`. That is offered only where it `fits`,
 * and is then the default on all but CPUs with vectors. */
bool pb_WantsGpuShape(pb_Plan *plan, bool fits);

/* The most items in a group of one dimension, up to 1024. */
int pb_WidestGroup(const pb_Device *device);

/* Whether the compiler takes inline PTX for sm_80 or later: the value of words.cl's PTX. */
bool pb_HasPtx(const pb_Device *device);

#endif
