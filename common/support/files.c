#include "support/files.h"

#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool pb_MapFile(const char *path, pb_File *file, pb_Error *error) {
    *file = (pb_File){};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return pb_Fail(error, PB_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));

    const char *fault = nullptr;
    const void *data = "";
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        fault = "it is not an ordinary file";
    else if (status.st_size > 0)
        data = mmap(nullptr, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        fault = strerror(errno);
    close(descriptor);
    if (fault)
        return pb_Fail(error, PB_BAD_INPUT, "cannot read %s: %s", path, fault);
    *file = (pb_File){path, data, (size_t)status.st_size};
    return true;
}

void pb_UnmapFile(pb_File *file) {
    if (file->size)
        munmap((void *)file->data, file->size);
    *file = (pb_File){};
}

char *pb_ReadText(const char *path, pb_Error *error) {
    pb_File file;
    if (!pb_MapFile(path, &file, error))
        return nullptr;
    char *text = nullptr;
    size_t mark = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (memchr(file.data, 0, file.size))
        pb_SetError(error, PB_BAD_INPUT, "%s is binary or UTF-16; save it as UTF-8 text", path);
    else if (!(text = strndup((const char *)file.data + mark, file.size - mark)))
        pb_SetError(error, PB_BAD_INPUT, "%s is too large to read", path);
    pb_UnmapFile(&file);
    return text;
}

static bool is_one_inode(const char *one, const char *other) {
    struct stat first, second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool pb_IsSameFile(const char *one, const char *other) {
    if (!one || !other)
        return false;
    char folder[PATH_MAX], other_folder[PATH_MAX];
    pb_Print(folder, "%.*s.", (int)(basename(one) - one), one);
    pb_Print(other_folder, "%.*s.", (int)(basename(other) - other), other);
    return strcmp(one, other) == 0 || is_one_inode(one, other) ||
           (strcmp(basename(one), basename(other)) == 0 && is_one_inode(folder, other_folder));
}

bool pb_MakeFolders(const char *path) {
    char parent[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        pb_Print(parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0777);
    }
    struct stat status;
    return mkdir(path, 0777) == 0 ||
           (errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

bool pb_CheckFolderFree(const char *path, pb_Error *error) {
    DIR *listing = opendir(path);
    if (!listing)
        return errno == ENOENT ||
               pb_Fail(error, PB_BAD_INPUT, "cannot export to %s: %s; give a new or empty folder",
                       path, strerror(errno));
    const struct dirent *entry = readdir(listing);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0))
        entry = readdir(listing);
    if (entry)
        pb_SetError(
            error, PB_BAD_USAGE,
            "%s already holds %s, and export overwrites nothing; give a new or empty folder", path,
            entry->d_name);
    closedir(listing);
    return !entry;
}

static bool fail_to_write(pb_Draft *draft, pb_Error *error) {
    pb_SetError(error, PB_BAD_INPUT, "cannot write %s: %s", draft->path, strerror(errno));
    pb_DiscardDraft(draft);
    return false;
}

/* A draft has no name until it is committed, so a crash or a kill leaves nothing behind. */
bool pb_OpenDraft(const char *path, pb_Draft *draft, pb_Error *error) {
    *draft = (pb_Draft){};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists || !S_ISREG(status.st_mode) || !realpath(path, draft->path))
        pb_Print(draft->path, "%s", path);
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return fail_to_write(draft, error);
    }
    if (exists && access(path, W_OK) != 0)
        return fail_to_write(draft, error);

    if (exists && !S_ISREG(status.st_mode)) {
        draft->stream = tmpfile();
    } else {
        pb_Print(draft->temporary, "%.*s.parboil-XXXXXX",
                 (int)(basename(draft->path) - draft->path), draft->path);
        int descriptor = mkostemp(draft->temporary, O_CLOEXEC);
        if (descriptor >= 0) {
            unlink(draft->temporary);
            draft->stream = fdopen(descriptor, "w+b");
        }
    }
    return draft->stream || fail_to_write(draft, error);
}

/* Copies the draft's content to a newly opened stream, and closes that. */
static bool copy_draft(pb_Draft *draft, FILE *destination) {
    if (!destination)
        return false;
    char block[1 << 16];
    bool copied = fseek(draft->stream, 0, SEEK_SET) == 0;
    for (size_t size; copied && (size = fread(block, 1, sizeof block, draft->stream));)
        copied = fwrite(block, 1, size, destination) == size;
    return (fclose(destination) == 0) && copied && !ferror(draft->stream);
}

static bool replace_with_draft(pb_Draft *draft) {
    FILE *copy = fopen(draft->temporary, "wbx");
    if (!copy)
        return false;
    struct stat old;
    if (stat(draft->path, &old) == 0)
        fchmod(fileno(copy), old.st_mode);
    if (copy_draft(draft, copy) && rename(draft->temporary, draft->path) == 0)
        return true;
    int cause = errno;
    unlink(draft->temporary);
    errno = cause;
    return false;
}

bool pb_CommitDraft(pb_Draft *draft, pb_Error *error) {
    if (fflush(draft->stream) != 0 || ferror(draft->stream) ||
        !(draft->temporary[0] ? replace_with_draft(draft)
                              : copy_draft(draft, fopen(draft->path, "wb"))))
        return fail_to_write(draft, error);
    pb_DiscardDraft(draft);
    return true;
}

void pb_DiscardDraft(pb_Draft *draft) {
    if (draft->stream)
        fclose(draft->stream);
    draft->stream = nullptr;
}

bool pb_FlushOutput(pb_Error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           pb_Fail(error, PB_BAD_INPUT, "cannot write to standard output: %s", strerror(errno));
}
