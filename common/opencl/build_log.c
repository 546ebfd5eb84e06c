#include "opencl/build_log.h"

#include "support/text.h"

#include <stdlib.h>

#define UNNAMED "<kernel>:"
#define MARK "#line "

static void append_place(const char *source, long wanted, char *tidy, size_t size) {
    const char *name = "\"<kernel>\"";
    long number = 1;
    for (long line = 1; line < wanted && source; line++, number++) {
        if (strncmp(source, MARK, strlen(MARK)) == 0) {
            char *end;
            number = strtol(source + strlen(MARK), &end, 10) - 1;
            name = strncmp(end, " \"", 2) == 0 ? end + 1 : name;
        }
        source = strchr(source, '\n');
        source = source ? source + 1 : nullptr;
    }
    pb_PrintAt(tidy, size, strlen(tidy), "%.*s:%ld", (int)strcspn(name + 1, "\"\n"), name + 1,
               number);
}

void pb_TidyLog(const char *log, const char *source, char *tidy, size_t size) {
    tidy[0] = 0;
    for (const char *place; (place = strstr(log, UNNAMED));) {
        char *end;
        pb_PrintAt(tidy, size, strlen(tidy), "%.*s", (int)(place - log), log);
        append_place(source, strtol(place + strlen(UNNAMED), &end, 10), tidy, size);
        log = end;
    }
    pb_PrintAt(tidy, size, strlen(tidy), "%s", log);
    for (size_t length = strlen(tidy); length && tidy[length - 1] == '\n';)
        tidy[--length] = 0;
}
