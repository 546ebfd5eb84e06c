/* A dataset folder in Parboil's layout. */
#ifndef PB_DATASET_H
#define PB_DATASET_H

#include <limits.h>
#include <parboil/benchmark.h>

typedef struct {
    int input_count;
    char inputs[PB_MAX_INPUTS][PATH_MAX]; /* `Inputs:`, as paths. They need not exist. */
    char parameters[1024];                /* `Parameters:` */
    char golden[PATH_MAX];                /* The one file in output/, or empty. */
} pb_Dataset;

/* Reads FOLDER/input/DESCRIPTION. Fails with PB_BAD_INPUT. */
bool pb_ReadDataset(const char *folder, pb_Dataset *dataset, pb_Error *error);

/* The WxH of a dataset called random:WxH, which has no folder; null for any other name. */
const char *pb_RandomSize(const char *name);

#endif
