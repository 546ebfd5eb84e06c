#include "lib/python.h"

static bool report(const Arguments *arguments, pb_Error *error) {
    json_auto_t *words = NEW_WORDS("report");
    return hand_over_to_python(words, arguments, 0, error);
}

const Command report_command = {
    .name = "report",
    .summary = "Turn results files into CSV, Markdown, JUnit XML or a web page",
    .in_python = true,
    .run = report,
};
