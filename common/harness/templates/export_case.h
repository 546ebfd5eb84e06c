/* The exported case: first the types in which it is written, then its device and its bands. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct {
    const char *name;
    enum { INPUT, OUTPUT, SCRATCH, COUNTER } role; /* A counter is zeroed once. */
    size_t size;
    size_t guard;         /* Bytes on each side that no kernel may write. */
    const char *file;     /* Holds an input's content, or the output's as it was when exported... */
    size_t offset;        /* ...from this byte on. */
    size_t width, height; /* If set, it is an image. */
    cl_image_format format;
} Buffer;

typedef struct {
    size_t size;
    const void *value; /* NULL for a buffer. */
    int buffer;
} Argument;

// clang-format off
#define BUFFER(index) {sizeof(cl_mem), NULL, index}
#define INT(number) {sizeof(cl_int), &(const cl_int){number}, 0}
#define BYTES(size, ...) {size, (const unsigned char[]){__VA_ARGS__}, 0}
// clang-format on

typedef struct {
    const char *kernel;
    cl_uint dimensions;
    size_t global[3], local[3]; /* Without `local`, the driver chooses. */
    Argument arguments[16];
} Launch;

/* Some rows of the output. There are several bands only where the device cannot hold them all. */
typedef struct {
    const char *options;
    int buffer_count, launch_count;
    Buffer buffers[8];
    Launch launches[8];
    const char *fault; /* If set, the exported output is wrong, in this way. */
} Band;
