/* Calling the Python tools. The first word names the tool. */
#ifndef RUNNER_PYTHON_H
#define RUNNER_PYTHON_H

#include "command.h"

/* As a step of another command: the tool prints to standard error. */
bool call_python(const json_t *words, pb_Error *error);

/* As the whole command, followed by the user's own words from operand `first` on. */
bool hand_over_to_python(json_t *words, const Arguments *arguments, size_t first, pb_Error *error);

#endif
