#include "support/dataset.h"

#include "support/files.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

/* What follows "NAME:" on a line that starts so, else null. */
static char *field_value(char *line, const char *name) {
    line += strspn(line, " \t");
    if (strncasecmp(line, name, strlen(name)) != 0)
        return nullptr;
    line += strlen(name);
    line += strspn(line, " \t");
    return *line == ':' ? line + 1 : nullptr;
}

/* Commas separate names too, as they do after -i. */
static bool read_inputs(const char *folder, char *list, pb_Dataset *dataset, pb_Error *error) {
    if (dataset->input_count)
        return pb_Fail(error, PB_BAD_INPUT, "has two `Inputs:` lines; name all the files on one");
    for (char *comma; (comma = strchr(list, ','));)
        *comma = ' ';
    json_t *names = json_array();
    bool closed = pb_SplitArguments(list, names);
    size_t count = json_array_size(names);
    for (size_t index = 0; index < PB_MIN(count, PB_MAX_INPUTS); index++) {
        const char *name = json_string_value(json_array_get(names, index));
        if (name[0] == '/')
            pb_Print(dataset->inputs[dataset->input_count++], "%s", name);
        else
            pb_Print(dataset->inputs[dataset->input_count++], "%s/input/%s", folder, name);
    }
    json_decref(names);
    if (!closed)
        return pb_Fail(error, PB_BAD_INPUT, "leaves a quote open in `Inputs:%s`", list);
    if (count > PB_MAX_INPUTS)
        return pb_Fail(error, PB_BAD_INPUT, "names %zu inputs, but no benchmark takes over %d",
                       count, PB_MAX_INPUTS);
    return true;
}

static bool read_description(const char *folder, char *text, pb_Dataset *dataset, pb_Error *error) {
    for (char *line; (line = strsep(&text, "\r\n"));) {
        char *inputs = field_value(line, "Inputs");
        const char *parameters = field_value(line, "Parameters");
        if (inputs && !read_inputs(folder, inputs, dataset, error))
            return false;
        if (parameters && !pb_Append(dataset->parameters, " %s", parameters))
            return pb_Fail(error, PB_BAD_INPUT, "has over %zu bytes of `Parameters:`",
                           sizeof dataset->parameters);
    }
    if (!dataset->input_count)
        return pb_Fail(error, PB_BAD_INPUT, "names no files; add a line such as `Inputs: a b`");
    return true;
}

/* File managers leave hidden files about, and Parboil's datasets may describe their output. */
static int is_output(const struct dirent *entry) {
    return entry->d_name[0] != '.' && strcasecmp(entry->d_name, "DESCRIPTION") != 0;
}

static bool find_golden(const char *folder, pb_Dataset *dataset, pb_Error *error) {
    char outputs[PATH_MAX];
    pb_Print(outputs, "%s/output", folder);
    struct dirent **entries;
    int count = scandir(outputs, &entries, is_output, nullptr);
    if (count < 0)
        return errno == ENOENT ||
               pb_Fail(error, PB_BAD_INPUT, "cannot read %s: %s", outputs, strerror(errno));
    if (count == 1)
        pb_Print(dataset->golden, "%s/%s", outputs, entries[0]->d_name);
    for (int index = 0; index < count; index++)
        free(entries[index]);
    free((void *)entries);
    return count <= 1 ||
           pb_Fail(error, PB_BAD_INPUT, "%s holds %d files; keep only the golden output there",
                   outputs, count);
}

bool pb_ReadDataset(const char *folder, pb_Dataset *dataset, pb_Error *error) {
    *dataset = (pb_Dataset){};
    char path[PATH_MAX];
    pb_Print(path, "%s/input/DESCRIPTION", folder);
    char *text = pb_ReadText(path, error);
    if (!text)
        return false;
    bool understood = read_description(folder, text, dataset, error);
    free(text);
    if (!understood)
        return pb_Fail(error, PB_BAD_INPUT, "%s %s", path, error->message);
    return find_golden(folder, dataset, error);
}

const char *pb_RandomSize(const char *name) {
    static const char prefix[] = "random:";
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : nullptr;
}
