#include "table.h"

#include <math.h>
#include <stdarg.h>

enum { MAX_COLUMNS = 16, GAP = 2 };

json_t *add_row(json_t *table) {
    json_t *row = json_array();
    json_array_append_new(table, row);
    return row;
}

void add_cell(json_t *row, const char *format, ...) {
    Phrase cell;
    va_list values;
    va_start(values, format);
    vsnprintf(cell.text, sizeof(cell.text), format, values);
    va_end(values);
    cell.text[strcspn(cell.text, "\r\n")] = '\0';
    ADD_WORDS(row, cell.text);
}

void add_number(json_t *row, const char *format, double value) {
    add_cell(row, isfinite(value) ? format : "", value);
}

/* In UTF-8, bytes of the form 10xxxxxx only continue a character. */
static int width_of(const char *text) {
    int width = 0;
    for (; text && *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void print_row(const json_t *row, const int *widths, const char *alignment) {
    int spaces = 0; /* Held back until there is text, so that no line ends in them. */
    for (size_t column = 0; alignment[column]; column++) {
        if (widths[column] == 0)
            continue;
        const char *cell = word_at(row, column);
        int slack = widths[column] - width_of(cell), before = alignment[column] == 'r' ? slack : 0;
        spaces += before;
        if (cell && cell[0]) {
            printf("%*s", spaces, "");
            pb_PrintPlain(stdout, cell);
            spaces = 0;
        }
        spaces += slack - before + GAP;
    }
    putchar('\n');
}

void print_table(const json_t *table, const char *indent, const char *alignment,
                 bool has_headings) {
    int widths[MAX_COLUMNS] = {};
    for (size_t column = 0; alignment[column]; column++) {
        for (size_t row = json_array_size(table); row-- > 0;) {
            int width = width_of(word_at(json_array_get(table, row), column));
            if (row > 0 || !has_headings || widths[column] > 0)
                widths[column] = PB_MAX(widths[column], width);
        }
    }
    for (size_t row = 0; row < json_array_size(table); row++) {
        fputs(indent, stdout);
        print_row(json_array_get(table, row), widths, alignment);
    }
}
