#include "harness/export/export.h"

#include "support/text.h"

#include <errno.h>
#include <signal.h>

bool pb_OpenFolder(const char *path, pb_Folder *folder, pb_Error *error) {
    folder->path = path;
    folder->is_new = access(path, F_OK) != 0;
    folder->file_count = 0;
    return pb_MakeFolders(path) ||
           pb_Fail(error, PB_BAD_INPUT, "cannot make the folder %s: %s", path, strerror(errno));
}

FILE *pb_FolderFile(pb_Folder *folder, const char *name, pb_Error *error) {
    char path[PATH_MAX];
    if (!pb_Print(path, "%s/%s", folder->path, name)) {
        pb_SetError(error, PB_BAD_INPUT, "the folder's path is too long: %s", folder->path);
        return nullptr;
    }
    for (int index = 0; index < folder->file_count; index++)
        if (strcmp(folder->files[index].path, path) == 0)
            return folder->files[index].stream;
    if (folder->file_count == PB_MAX_EXPORTED_FILES) {
        pb_SetError(error, PB_RUN_FAILED, "an export holds at most %d files", folder->file_count);
        return nullptr;
    }
    return pb_OpenDraft(path, &folder->files[folder->file_count], error)
               ? folder->files[folder->file_count++].stream
               : nullptr;
}

static bool commit_files(pb_Folder *folder, pb_Error *error) {
    int committed = 0;
    while (committed < folder->file_count && pb_CommitDraft(&folder->files[committed], error))
        committed++;
    if (committed == folder->file_count)
        return true;
    while (committed--)
        unlink(folder->files[committed].path);
    return false;
}

/* Someone may have put a file there while the kernels ran, so it looks again. */
bool pb_CommitFolder(pb_Folder *folder, pb_Error *error) {
    sighandler_t on_interrupt = signal(SIGINT, SIG_IGN), on_terminate = signal(SIGTERM, SIG_IGN);
    bool committed = pb_CheckFolderFree(folder->path, error) && commit_files(folder, error);
    signal(SIGINT, on_interrupt);
    signal(SIGTERM, on_terminate);
    return committed;
}

void pb_CloseFolder(pb_Folder *folder) {
    for (int index = 0; index < folder->file_count; index++)
        pb_DiscardDraft(&folder->files[index]);
    if (folder->is_new)
        rmdir(folder->path); /* This removes only an empty folder. */
}
