#include "support/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* The number that follows `label` at the start of a line, in `unit`s; or no limit. */
static uint64_t read_limit(const char *path, const char *label, uint64_t unit) {
    uint64_t limit = UINT64_MAX;
    FILE *file = fopen(path, "r");
    if (!file)
        return limit;
    for (char line[128], *end; fgets(line, sizeof line, file);) {
        if (strncmp(line, label, strlen(label)) != 0)
            continue;
        uint64_t count = strtoull(line + strlen(label), &end, 10);
        if (end > line + strlen(label))
            limit = count * unit;
    }
    fclose(file);
    return limit;
}

uint64_t pb_FreeMemory() {
    uint64_t machine = read_limit("/proc/meminfo", "MemAvailable:", 1024);
    uint64_t container = read_limit("/sys/fs/cgroup/memory.max", "", 1);
    struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &addresses);
    return PB_MIN(PB_MIN(machine, container), PB_MIN(addresses.rlim_cur, SIZE_MAX / 2));
}

void *pb_MapMemory(uint64_t size, pb_Error *error) {
    void *memory = MAP_FAILED;
    errno = ENOMEM;
    if (size <= SIZE_MAX / 2)
        memory = mmap(nullptr, PB_MAX(size, 1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                      -1, 0);
    if (memory == MAP_FAILED) {
        pb_SetError(error, PB_SKIPPED, "cannot get %.0f MB of host memory: %s", (double)size / 1e6,
                    strerror(errno));
        return nullptr;
    }
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

void pb_UnmapMemory(void *memory, uint64_t size) {
    if (memory)
        munmap(memory, PB_MAX(size, 1));
}

/* A prime, so that the pattern lines up with no row or element. */
enum { POISON_PERIOD = 4093 };

static unsigned char poison_at(size_t offset) {
    return (unsigned char)pb_Random(0, offset % POISON_PERIOD);
}

void pb_Poison(void *memory, size_t size) {
    unsigned char pattern[POISON_PERIOD];
    for (size_t offset = 0; offset < POISON_PERIOD; offset++)
        pattern[offset] = poison_at(offset);
    for (size_t offset = 0; offset < size; offset += POISON_PERIOD)
        memcpy((char *)memory + offset, pattern, PB_MIN(size - offset, POISON_PERIOD));
}

size_t pb_FindUnpoisoned(const void *memory, size_t start, size_t end) {
    while (start < end && ((const unsigned char *)memory)[start] == poison_at(start))
        start++;
    return start;
}
