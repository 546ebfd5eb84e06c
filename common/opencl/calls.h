/* Turning OpenCL's error codes into errors that name the call. */
#ifndef PB_CALLS_H
#define PB_CALLS_H

#include <parboil/device.h>
#include <parboil/error.h>

const char *pb_CodeName(cl_int code);

static inline bool pb_Succeeded(cl_int code, const char *call, pb_Error *error) {
    return code == CL_SUCCESS ||
           pb_Fail(error, PB_RUN_FAILED, "%s failed with %s (%d)", call, pb_CodeName(code), code);
}

/* Calls a function that returns its error code. */
#define pb_Call(error, function, ...) pb_Succeeded(function(__VA_ARGS__), #function, error)

#endif
