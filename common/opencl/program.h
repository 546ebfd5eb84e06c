/* Building programs, through the queue's own memory of them and the cache of binaries. */
#ifndef PB_PROGRAM_H
#define PB_PROGRAM_H

#include "opencl/queue.h"

typedef enum { PB_SHIPPED, PB_USER_SOURCE, PB_USER_BINARY, PB_BUILT_IN } pb_Origin;

typedef struct {
    cl_program handle; /* The queue owns it. */
    uint64_t digest;   /* Of the source or binary. */
    bool from_cache;
} pb_Program;

/* `name` is the embedded file, the user's file, or the built-in kernels separated by semicolons.
 * A user's source may include files that we do not see, so it is never cached on disk. */
bool pb_BuildProgram(pb_Queue *queue, pb_Origin origin, const char *name, const char *options,
                     pb_Program *program, pb_Error *error);

/* Whether an embedded file compiles. Only other failures are errors. */
bool pb_TryCompiling(pb_Queue *queue, const char *name, bool *compiles, pb_Error *error);

/* The program's binary, for the caller to free. Some drivers have none, and give a size of 0. */
unsigned char *pb_ProgramBinary(cl_program program, size_t *size, pb_Error *error);

#endif
