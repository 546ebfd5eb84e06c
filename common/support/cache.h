/* The cache in $XDG_CACHE_HOME/parboil. Nothing here fails: a missing, damaged or unwritable entry
 * is just not cached. */
#ifndef PB_CACHE_H
#define PB_CACHE_H

#include <limits.h>
#include <parboil/common.h>

/* Names the cache's folder for one kind of entry, without making it. False with no home. */
bool pb_CacheFolder(const char *kind, char folder[PATH_MAX]);

/* `key` is any text that holds all that the entry depends on. The entry comes back followed by a
 * zero byte, for the caller to free; or null. */
void *pb_CacheLoad(const char *kind, const char *key, size_t *size);
bool pb_CacheStore(const char *kind, const char *key, pb_Bytes entry);
void pb_CacheRemove(const char *kind, const char *key);

#endif
