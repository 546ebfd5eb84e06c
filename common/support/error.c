#include <parboil/error.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pb_SetError(pb_Error *error, pb_Status status, const char *format, ...) {
    char message[sizeof error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    error->status = status;
    memcpy(error->message, message, strlen(message) + 1);
}
