#include "lib/datasets.h"
#include "lib/python.h"

static bool dataset(const Arguments *arguments, pb_Error *error) {
    const char *action = operand(arguments, 0);
    json_auto_t *words = NEW_WORDS("dataset", action);
    if (action && strcmp(action, "add") == 0) {
        Path folder = writable_datasets_folder();
        if (!folder.text[0])
            return pb_Fail(error, PB_BAD_USAGE,
                           "HOME is not set, so datasets have nowhere to go; set PARBOIL_DATASETS");
        ADD_WORDS(words, "--root", folder.text);
    }
    return hand_over_to_python(words, arguments, 1, error);
}

const Command dataset_command = {
    .name = "dataset",
    .summary = "Make a dataset from your own pictures or video",
    .in_python = true,
    .run = dataset,
};
