/* Large blocks of host memory. */
#ifndef PB_MEMORY_H
#define PB_MEMORY_H

#include <parboil/common.h>
#include <parboil/error.h>

/* The bytes that this process could still use without being swapped or killed. */
uint64_t pb_FreeMemory();

/* Zeroed pages, huge ones where the system has them. Null on PB_SKIPPED. */
void *pb_MapMemory(uint64_t size, pb_Error *error);
void pb_UnmapMemory(void *memory, uint64_t size);

/* Fills memory with a fixed, random-looking pattern that no right answer is likely to match. */
void pb_Poison(void *memory, size_t size);

/* The offset of the first byte in [start, end) that has lost that pattern, or `end`. */
size_t pb_FindUnpoisoned(const void *memory, size_t start, size_t end);

#endif
