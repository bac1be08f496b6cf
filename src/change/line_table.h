/* The rows of an ELF file's table of lines, as readelf prints them. A symbolizer goes only from
 * addresses to lines, and this is the way back. */
#ifndef BEDIV_CHANGE_LINE_TABLE_H
#define BEDIV_CHANGE_LINE_TABLE_H

#include "base/error.h"

struct line_row {
    const char *name; /* of its file, with no folder */
    unsigned line;
    uint64_t address;
    bool starts_statement;
};

/* A row is NAME LINE ADDRESS, and then perhaps a view's number and an x. The text ends in a NUL,
 * and is cut into words. */
bool line_table_parse_row(char *text, size_t size, struct line_row *row);

/* Calls `take` for each row, in the table's order. */
bool line_table_read(const char *path, void (*take)(void *context, const struct line_row *row),
                     void *context, struct error *error);

#endif
