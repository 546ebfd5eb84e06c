/* Aligned tables. A table is a JSON array of rows, each a list of words. */
#ifndef RUNNER_TABLE_H
#define RUNNER_TABLE_H

#include "words.h"

json_t *add_row(json_t *table);

/* A cell holds one line: it ends at a newline in its text. */
void add_cell(json_t *row, const char *format, ...) PB_PRINTF(2, 3);

/* Adds `value` in `format`, or an empty cell if it is not finite. */
void add_number(json_t *row, const char *format, double value);

/* `alignment` has an `l` or an `r` for each column. Columns with only a heading are left out. */
void print_table(const json_t *table, const char *indent, const char *alignment, bool has_headings);

#endif
