/* From a DATASET operand to what the executable needs. */
#ifndef RUNNER_DATASETS_H
#define RUNNER_DATASETS_H

#include "tree.h"

typedef struct {
    Path name;
    Path folder; /* Empty for random:WxH. */
    Path golden; /* Empty unless the dataset is shipped and its golden output lies apart. */
} Dataset;

json_t *list_datasets(const char *benchmark);

/* Where `dataset add` writes. Empty if the user has no home. */
Path writable_datasets_folder();

/* Takes a name, a folder's path or random:WxH, and generates a large shipped dataset where needed.
 * Fails with PB_UNKNOWN_DATASET if there is no such thing. */
bool find_dataset(const char *benchmark, const char *text, bool use_cache, Dataset *dataset,
                  pb_Error *error);

/* Folds a file's content, or all that a dataset folder holds, into a digest. */
bool digest_file(const char *path, uint64_t *digest, pb_Error *error);
bool digest_dataset(const char *folder, uint64_t *digest, pb_Error *error);

#endif
