#include "opencl/source.h"

#include "support/text.h"

#include <ctype.h>
#include <parboil/embedded.h>
#include <stdlib.h>

static const pb_Embedded *const tables[] = {pb_benchmark_sources, pb_library_sources};

static const pb_Embedded *find_embedded(const char *name) {
    for (size_t table = 0; table < PB_COUNT(tables); table++)
        for (const pb_Embedded *file = tables[table]; file->name; file++)
            if (strcmp(file->name, name) == 0)
                return file;
    return nullptr;
}

static const pb_Embedded *included_by(const char *line) {
    static const char directive[] = "#include \"";
    if (strncmp(line, directive, strlen(directive)) != 0)
        return nullptr;
    char name[128];
    line += strlen(directive);
    pb_Print(name, "%.*s", (int)strcspn(line, "\"\n"), line);
    return find_embedded(name);
}

static void mark_line(FILE *out, int number, const char *name) {
    fprintf(out, "#line %d \"", number);
    for (; *name; name++)
        fputc(iscntrl((unsigned char)*name) || strchr("\"\\", *name) ? '_' : *name, out);
    fputs("\"\n", out);
}

static void expand(FILE *out, const char *name, const char *line, json_t *seen) {
    mark_line(out, 1, name);
    for (int number = 1; *line; number++) {
        int length = (int)strcspn(line, "\n");
        const pb_Embedded *included = included_by(line);
        if (!included) {
            fprintf(out, "%.*s\n", length, line);
        } else {
            if (!json_object_get(seen, included->name)) {
                json_object_set_new(seen, included->name, json_true());
                expand(out, included->name, included->text, seen);
            }
            mark_line(out, number + 1, name);
        }
        line += length + (line[length] == '\n');
    }
}

char *pb_ExpandSource(const char *name, const char *text, pb_Error *error) {
    const pb_Embedded *file = text ? &(pb_Embedded){name, text} : find_embedded(name);
    char *source = nullptr;
    size_t size;
    FILE *out = file ? open_memstream(&source, &size) : nullptr;
    if (!out) {
        pb_SetError(error, PB_RUN_FAILED, "this executable holds no kernel source called %s", name);
        return nullptr;
    }
    json_t *seen = json_object();
    expand(out, name, file->text, seen);
    json_decref(seen);
    fclose(out);
    return source;
}

uint64_t pb_DigestSources() {
    uint64_t digest = 0;
    for (size_t table = 0; table < PB_COUNT(tables); table++)
        for (const pb_Embedded *file = tables[table]; file->name; file++)
            digest = pb_Digest(digest, file->text, strlen(file->text));
    return digest;
}
