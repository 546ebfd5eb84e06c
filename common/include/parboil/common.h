/* Small definitions that benchmarks and the harness share. */
#ifndef PARBOIL_COMMON_H
#define PARBOIL_COMMON_H

#include <stddef.h>
#include <stdint.h>

#define PB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define PB_MAX(a, b) ((a) > (b) ? (a) : (b))
#define PB_CLAMP(value, low, high) PB_MIN(PB_MAX(value, low), high)
#define PB_DIVIDE_UP(value, step) (((value) + (step) - 1) / (step))
#define PB_ROUND_UP(value, step) (PB_DIVIDE_UP(value, step) * (step))

/* Compiles a hot function once for each x86 vector width and picks one when the program starts, so
 * that an executable is fast here and still runs elsewhere. An OpenMP region is a function of its
 * own: mark the function that the region calls. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define PB_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define PB_VECTORISED
#endif

typedef struct {
    const void *data;
    size_t size;
} pb_Bytes;

/* Number `index` of the random sequence `seed`. Having no state, it gives the same data on any
 * number of threads. The constants are SplitMix64's. */
static inline uint64_t pb_Random(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

#endif
