/* Reads abundances from a list or a table, as people type it or a spreadsheet saves it. What could
 * be read in two ways is refused, with its line. */
#ifndef BEDIV_TOOL_HILL_COUNTS_H
#define BEDIV_TOOL_HILL_COUNTS_H

#include "base/error.h"
#include "base/view.h"

enum { COUNTS_MAX_FILE = 256 << 20 };

struct counts {
    double *items; /* on the heap, whatever the result */
    size_t count;
    size_t skipped_line; /* a line taken for a title, if no heading was recognised; or 0 */
};

/* The text is as file_read_text gives it. `column` is a heading, a number from 1, or NULL to find
 * the counts. */
bool counts_parse(struct counts *counts, struct view text, const char *column, struct error *error);

#endif
