#include "lib/datasets.h"
#include "lib/python.h"

static bool compare_output(const Arguments *arguments, pb_Error *error) {
    const char *benchmark = operand(arguments, 0), *name = operand(arguments, 1);
    json_auto_t *words = NEW_WORDS("compare-output");
    if (has_word(arguments->operands, "--help") || has_word(arguments->operands, "-h"))
        return hand_over_to_python(words, arguments, 0, error);
    if (!operand(arguments, 2))
        return pb_Fail(error, PB_BAD_USAGE,
                       "too few arguments; usage: parboil compare-output BENCHMARK DATASET OUTPUT");

    Dataset dataset;
    if (!check_benchmark(benchmark, error) || !find_dataset(benchmark, name, true, &dataset, error))
        return false;
    if (!dataset.folder.text[0])
        return pb_Fail(error, PB_BAD_USAGE,
                       "%s exists only inside a run; compare-output needs a dataset with files",
                       name);
    if (dataset.golden.text[0])
        ADD_WORDS(words, "--golden", dataset.golden.text);
    ADD_WORDS(words, benchmark, dataset.folder.text);
    return hand_over_to_python(words, arguments, 2, error);
}

const Command compare_output_command = {
    .name = "compare-output",
    .summary = "Check an output file that was made elsewhere",
    .in_python = true,
    .run = compare_output,
};
