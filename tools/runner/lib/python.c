#include "python.h"

#include "process.h"
#include "tree.h"

#include <stdlib.h>
#include <unistd.h>

static Path find_interpreter() {
    const char *chosen = getenv("PARBOIL_PYTHON");
    if (chosen && chosen[0])
        return make_path("%s", chosen);
    Path own = in_root("build/venv/bin/python");
    return path_exists(own.text) ? own : make_path("python3");
}

static bool run_tool(const json_t *words, Streams streams, pb_Error *error) {
    setenv("PYTHONPATH", in_root("tools").text, true);
    /* Python must neither write beside the tools nor import from the user's current folder. */
    json_auto_t *command = NEW_WORDS(find_interpreter().text, "-BP", "-m", "parboil_tools");
    json_array_extend(command, (json_t *)words);
    int status;
    if (run_process(command, streams, &status, error))
        return end_with(status, error);
    if (error->status == PB_RUN_FAILED)
        pb_SetError(error, PB_RUN_FAILED,
                    "%s; `%s` needs Python: run `make setup`, or set PARBOIL_PYTHON",
                    error->message, word_at(words, 0));
    return false;
}

bool call_python(const json_t *words, pb_Error *error) {
    return run_tool(words, (Streams){.output = STDERR_FILENO}, error);
}

bool hand_over_to_python(json_t *words, const Arguments *arguments, size_t first, pb_Error *error) {
    for (size_t index = first; operand(arguments, index); index++)
        ADD_WORDS(words, operand(arguments, index));
    return run_tool(words, (Streams){}, error);
}
