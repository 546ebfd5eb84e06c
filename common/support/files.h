/* Reading whole files, and writing them so that a reader sees all or nothing. */
#ifndef PB_FILES_H
#define PB_FILES_H

#include <limits.h>
#include <parboil/benchmark.h>

/* Fails with PB_BAD_INPUT. The file keeps `path` without copying it. */
bool pb_MapFile(const char *path, pb_File *file, pb_Error *error);
void pb_UnmapFile(pb_File *file);

/* A text file without its byte-order mark, for the caller to free. Null on PB_BAD_INPUT. */
char *pb_ReadText(const char *path, pb_Error *error);

/* Whether both paths lead to one file through any links, or to one name in one folder. Either may
 * be null. */
bool pb_IsSameFile(const char *one, const char *other);

/* Makes a folder and its parents. On failure, errno says why. */
bool pb_MakeFolders(const char *path);

/* For `export`: refuses any path but that of an empty folder, or of nothing. */
bool pb_CheckFolderFree(const char *path, pb_Error *error);

/* A file being written. It replaces its destination only when committed. */
typedef struct {
    FILE *stream;
    char path[PATH_MAX];
    char temporary[PATH_MAX]; /* Empty where the destination is a device or a pipe. */
} pb_Draft;

/* Both fail with PB_BAD_INPUT. Discarding a zeroed or committed draft does nothing. */
bool pb_OpenDraft(const char *path, pb_Draft *draft, pb_Error *error);
bool pb_CommitDraft(pb_Draft *draft, pb_Error *error);
void pb_DiscardDraft(pb_Draft *draft);

/* Fails with PB_BAD_INPUT if anything printed to standard output so far was lost. */
bool pb_FlushOutput(pb_Error *error);

#endif
