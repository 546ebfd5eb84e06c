/* The parts of the `export` job: a folder that is written whole or not at all, and its texts. */
#ifndef PB_EXPORT_H
#define PB_EXPORT_H

#include "harness/run.h"

/* What the exported program fills written buffers with before it runs the kernels. */
enum { PB_EXPORT_POISON = 0xa5, PB_MAX_EXPORTED_FILES = 32 };

/* Its files have no names until it is committed, so even a kill leaves none behind. */
typedef struct {
    const char *path;
    bool is_new;
    int file_count;
    pb_Draft files[PB_MAX_EXPORTED_FILES];
} pb_Folder;

/* Whatever opening gives, close the folder. That undoes all that was not committed. */
bool pb_OpenFolder(const char *path, pb_Folder *folder, pb_Error *error);
bool pb_CommitFolder(pb_Folder *folder, pb_Error *error);
void pb_CloseFolder(pb_Folder *folder);

/* The stream of the file with this name, made on first use. Committing finds any write errors. */
FILE *pb_FolderFile(pb_Folder *folder, const char *name, pb_Error *error);

/* Where a buffer's bytes were saved. A scratch buffer's are not. */
typedef struct {
    char file[96];
    uint64_t offset;
} pb_Saved;

/* case.h, in three parts: its opening, each band while the run has it open, and its end. */
bool pb_OpenCaseHeader(FILE *out, const pb_Run *run, pb_Error *error);
void pb_WriteBand(FILE *out, const pb_Run *run, const char *options, const pb_Saved *saved,
                  const char *fault /* Null if the band is right */);
void pb_CloseCaseHeader(FILE *out);

/* An embedded file, or else `text`, with what it includes and no `#line` marks. */
bool pb_WriteSource(FILE *out, const char *name, const char *text, pb_Error *error);

/* Writes the -D options of the run's plan as defines, and then its kernels. The plan's other
 * options come back in `rest`, which is as large as the plan's. */
bool pb_WriteKernels(FILE *out, const pb_Run *run, char *rest, pb_Error *error);

bool pb_WriteReadme(FILE *out, const json_t *record, pb_Error *error);

#endif
