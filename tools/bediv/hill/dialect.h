/* Guesses a table's dialect: its delimiter, whether it has a heading, and the line and column at
 * which its counts start. */
#ifndef BEDIV_TOOL_HILL_DIALECT_H
#define BEDIV_TOOL_HILL_DIALECT_H

#include "base/error.h"
#include "base/view.h"

struct dialect {
    char delimiter;
    size_t first_line; /* of the counts */
    size_t column;
    size_t width;     /* of the heading, or else of the first row */
    bool has_heading; /* one that names the column */
    bool is_one_row;  /* the table is one row, in which each cell is a count */
};

/* `column` is as for counts_parse. */
bool dialect_find(struct dialect *dialect, struct view text, const char *column,
                  struct error *error);

#endif
