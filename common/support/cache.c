/* An entry's file is named by its key's digest, and holds a checksum and then the entry. */
#include "support/cache.h"

#include "support/files.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

bool pb_CacheFolder(const char *kind, char folder[PATH_MAX]) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cache && cache[0] == '/')
        return pb_PrintAt(folder, PATH_MAX, 0, "%s/parboil/%s", cache, kind);
    return home && *home && pb_PrintAt(folder, PATH_MAX, 0, "%s/.cache/parboil/%s", home, kind);
}

static bool append_name(char path[PATH_MAX], const char *key) {
    return pb_PrintAt(path, PATH_MAX, strlen(path), "/%016" PRIx64, pb_Digest(0, key, strlen(key)));
}

/* It covers the key under another seed, so two keys that share a name are still told apart. */
static uint64_t checksum(const char *key, pb_Bytes entry) {
    return pb_Digest(pb_Digest(1, key, strlen(key)), entry.data, entry.size);
}

void *pb_CacheLoad(const char *kind, const char *key, size_t *size) {
    char path[PATH_MAX];
    pb_File file;
    pb_Error ignored;
    if (!pb_CacheFolder(kind, path) || !append_name(path, key) ||
        !pb_MapFile(path, &file, &ignored))
        return nullptr;

    void *copy = nullptr;
    if (file.size >= sizeof(uint64_t)) {
        pb_Bytes entry = {file.data + sizeof(uint64_t), file.size - sizeof(uint64_t)};
        uint64_t sum = checksum(key, entry);
        if (memcmp(&sum, file.data, sizeof sum) == 0 && (copy = calloc(entry.size + 1, 1)))
            memcpy(copy, entry.data, *size = entry.size);
    }
    pb_UnmapFile(&file);
    return copy;
}

bool pb_CacheStore(const char *kind, const char *key, pb_Bytes entry) {
    char path[PATH_MAX];
    pb_Draft draft;
    pb_Error ignored;
    if (!pb_CacheFolder(kind, path) || !pb_MakeFolders(path) || !append_name(path, key) ||
        !pb_OpenDraft(path, &draft, &ignored))
        return false;
    uint64_t sum = checksum(key, entry);
    fwrite(&sum, sizeof sum, 1, draft.stream);
    fwrite(entry.data, 1, entry.size, draft.stream);
    return pb_CommitDraft(&draft, &ignored);
}

void pb_CacheRemove(const char *kind, const char *key) {
    char path[PATH_MAX];
    if (pb_CacheFolder(kind, path) && append_name(path, key))
        remove(path);
}
