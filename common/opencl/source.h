/* Kernel sources: those inside the executable, and what they include. */
#ifndef PB_SOURCE_H
#define PB_SOURCE_H

#include <parboil/common.h>
#include <parboil/error.h>

/* One text for the compiler, for the caller to free, with `#line` marks so that errors name the
 * right file. Each `#include "NAME"` of an embedded file is replaced by that file, the first time.
 * A null `text` stands for the embedded file called `name`. */
char *pb_ExpandSource(const char *name, const char *text, pb_Error *error);

/* A digest of every embedded source. */
uint64_t pb_DigestSources();

#endif
