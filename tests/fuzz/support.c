/* A libFuzzer target for the support library's parsers. It works in the current folder. */
#include "support/dataset.h"
#include "support/files.h"
#include "support/parameters.h"
#include "support/text.h"

#include <assert.h>
#include <stdlib.h>

enum { MOST_WORDS = 64 };

static void parse_description(const uint8_t *data, size_t size) {
    pb_MakeFolders("input");
    FILE *file = fopen("input/DESCRIPTION", "wb");
    assert(file);
    fwrite(data, 1, size, file);
    fclose(file);
    pb_Dataset dataset;
    pb_Error error;
    if (pb_ReadDataset(".", &dataset, &error))
        assert(dataset.input_count >= 1 && dataset.input_count <= PB_MAX_INPUTS);
    else
        assert(error.status == PB_BAD_INPUT);
}

static void parse_parameters(const json_t *words) {
    char *argv[MOST_WORDS + 2] = {"program"};
    int argc = 1;
    for (; argc <= (int)PB_MIN(json_array_size(words), MOST_WORDS); argc++)
        argv[argc] = (char *)json_string_value(json_array_get(words, argc - 1));
    pb_Error error;
    pb_FreeParameters(pb_TakeParameters(&argc, argv, &error));
    assert(argc >= 1 && !argv[argc]);
}

static void parse_arguments(const char *text) {
    json_t *words = json_array(), *again = json_array();
    pb_SplitArguments(text, words);
    char *line = pb_JoinArguments(words);
    bool closed = pb_SplitArguments(line, again);
    assert(closed && json_equal(words, again));
    parse_parameters(words);
    free(line);
    json_decref(again);
    json_decref(words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    int width, height;
    if (pb_ParseSize(text, 63, &width, &height))
        assert(width >= 1 && width <= 63 && height >= 1 && height <= 63);
    json_t *string = pb_JsonText(text);
    assert(string);
    json_decref(string);
    parse_arguments(text);
    parse_description(data, size);
    free(text);
    return 0;
}
