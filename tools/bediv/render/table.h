/* Formats a table of text for a terminal or a page. The first column is aligned left, and the rest
 * right. */
#ifndef BEDIV_TOOL_RENDER_TABLE_H
#define BEDIV_TOOL_RENDER_TABLE_H

#include "base/terminal.h"

/* A heading is set apart, and a strong cell stands out. A remark is a row of one cell, which spans
 * all the columns. */
enum row_kind { ROW_PLAIN, ROW_HEADING, ROW_REMARK };

struct table {
    struct cell {
        char *text;
        enum row_kind kind;
        size_t column;
        bool is_strong;
    } * cells;
    size_t count;
};

/* The first starts a row with its first cell, and the second adds a cell to that row. */
PRINTF(3, 4) void table_row(struct table *table, enum row_kind kind, const char *format, ...);
PRINTF(2, 3) struct cell *table_cell(struct table *table, const char *format, ...);

/* Both free the table. */
void table_format_text(struct table *table, const struct terminal *terminal, struct text *out);
void table_format_html(struct table *table, struct text *out);

#endif
