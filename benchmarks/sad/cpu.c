/* Version `cpu`: the vectorised reference, on all cores. */
#include "sad.h"

bool sad_cpu(const pb_Problem *problem, void *output, pb_Error *) {
    const sad_Problem *sad = problem->data;
    int macroblocks = sad->columns * sad->rows;
    size_t size = problem->output_size / macroblocks;
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < macroblocks; i++)
        sad_search(sad, i % sad->columns, i / sad->columns, (char *)output + i * size);
    return true;
}
