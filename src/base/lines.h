/* Splits the text of a line-based file, as any editor saves it: with LF, CRLF or CR, with blanks
 * around a line, and with or without a last newline. */
#ifndef BEDIV_BASE_LINES_H
#define BEDIV_BASE_LINES_H

#include "base/error.h"
#include "base/view.h"

/* To start, set `rest` to the whole text and `number` to 0. */
struct lines {
    struct view rest;
    size_t number; /* of the line that was returned last, from 1 */
};

/* The next line that is neither blank nor a # comment, trimmed. */
bool lines_next(struct lines *lines, struct view *line);

/* Takes a double-quoted string off the front of `line`, and appends its bytes to `out`. */
bool lines_unquote(struct view *line, struct text *out, struct error *error);

#endif
