/* The kernel sources inside an executable. The build makes these tables with embed.sh. */
#ifndef PARBOIL_EMBEDDED_H
#define PARBOIL_EMBEDDED_H

typedef struct {
    const char *name; /* NULL ends a table. */
    const char *text;
} pb_Embedded;

extern const pb_Embedded pb_benchmark_sources[], pb_library_sources[];

#endif
