/* What the build puts inside an executable: its kernel sources, and how it was made. */
#ifndef PARBOIL_EMBEDDED_H
#define PARBOIL_EMBEDDED_H

typedef struct {
    const char *name; /* Null ends a table. */
    const char *text;
} pb_Embedded;

extern const pb_Embedded pb_benchmark_sources[], pb_library_sources[];

extern const char pb_build_commit[], pb_build_compiler[], pb_build_flags[], pb_build_platform[];

#endif
