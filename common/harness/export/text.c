/* An export's kernel.cl and README.txt. */
#include "harness/export/export.h"

#include "harness/tune/tune.h"
#include "opencl/source.h"
#include "support/record.h"
#include "support/text.h"

#include <stdlib.h>

/* Without the marks, a compiler's errors give lines of the exported file itself. */
bool pb_WriteSource(FILE *out, const char *name, const char *text, pb_Error *error) {
    static const char mark[] = "#line ";
    char *source = pb_ExpandSource(name, text, error);
    if (!source)
        return false;
    for (char *rest = source, *line; (line = strsep(&rest, "\n")) && rest;)
        if (strncmp(line, mark, strlen(mark)) != 0)
            fprintf(out, "%s\n", line);
    free(source);
    return true;
}

/* Takes NAME=VALUE or NAME from each -D. As with a compiler, a name's last value stands. */
static void take_define(json_t *defines, char *definition) {
    const char *name = strsep(&definition, "=");
    json_object_set_new(defines, name, pb_JsonText(definition ? definition : "1"));
}

/* Drivers differ in how they read quotes, so options that have any stay as they are. */
static json_t *take_defines(const char *options, char *rest) {
    json_t *defines = json_object();
    char words[sizeof(pb_Plan){}.options];
    pb_Print(words, "%s", options);
    rest[0] = 0;
    for (char *next = words, *word; (word = strsep(&next, " "));)
        if (strncmp(word, "-D", 2) == 0 && word[2] && !strpbrk(word, "\"'\\("))
            take_define(defines, word + 2);
        else
            pb_PrintAt(rest, sizeof words, strlen(rest), "%s%s", rest[0] ? " " : "", word);
    return defines;
}

bool pb_WriteKernels(FILE *out, const pb_Run *run, char *rest, pb_Error *error) {
    fprintf(out, "/* %s %s, for %s.\n * A -D option overrides any of these defines. */\n",
            pb_benchmark.name, run->version->name, run->problem.summary);
    json_t *defines = take_defines(run->plan.options, rest), *value;
    const char *name;
    json_object_foreach(defines, name, value) {
        fprintf(out, "#ifndef %s\n#define %s %s\n#endif\n", name, name, json_string_value(value));
    }
    json_decref(defines);
    fputc('\n', out);

    const char *own = run->request->kernel;
    char *text = own ? pb_ReadText(own, error) : nullptr;
    bool written = (text || !own) && pb_WriteSource(out, own ? own : run->plan.source, text, error);
    free(text);
    return written;
}

bool pb_WriteReadme(FILE *out, const json_t *record, pb_Error *error) {
    char head[sizeof error->message + 2048];
    pb_Print(head, "%s %s\n\nProblem:  %s\nDevice:   %s\nDriver:   %s, on %s\n", pb_benchmark.name,
             pb_TextField(record, "version"), pb_TextField(record, "problem"),
             pb_TextField(record, "device.name"), pb_TextField(record, "device.driver"),
             pb_TextField(record, "device.platform"));
    if (pb_Field(record, "reason"))
        pb_Append(head, "Result:   WRONG: %s\n\n", pb_TextField(record, "reason"));
    else
        pb_Append(head, "Result:   verified, in %.4g ms\n\n",
                  pb_NumberField(record, "kernel_ms.median"));
    pb_PrintPlain(out, head);
    if (!pb_WriteSource(out, "export_readme.txt", nullptr, error))
        return false;
    pb_Settings settings = pb_SettingsOf(record);
    fprintf(out, "    --kernel kernel.cl%s%s\n", settings.text[0] ? " --settings " : "",
            settings.text);
    return true;
}
