#ifndef PB_BUILD_LOG_H
#define PB_BUILD_LOG_H

#include <stddef.h>

/* Copies a compiler's log, without its last newlines and as far as it fits. NVIDIA's compiler
 * ignores `#line` and writes `<kernel>:N`; that becomes the file and line that the marks in
 * `source` give. */
void pb_TidyLog(const char *log, const char *source, char *tidy, size_t size);

#endif
