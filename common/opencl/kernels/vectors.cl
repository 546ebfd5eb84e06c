/* For kernels whose vector width follows the device. */

/* VECTOR(float, 8) is float8, and VECTOR(vload, 8) is vload8. The width may be a macro. */
#define VECTOR(name, width) JOIN(name, width)
#define JOIN(name, width) name##width

/* Stores a whole aligned vector that will not be read again soon. On x86 that spares the cache from
 * first fetching the line. Such stores are ordered with no others until END_STREAMING. */
#if defined(__clang__) && defined(__x86_64__)
#define STREAM_STORE(value, target) __builtin_nontemporal_store(value, target)
#define END_STREAMING() __builtin_ia32_sfence()
#else
#define STREAM_STORE(value, target) (*(target) = (value))
#define END_STREAMING() (void)0
#endif
