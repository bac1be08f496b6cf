/* The summary's lines on how well a change is tested. */
#ifndef BEDIV_CLI_CHANGE_LINES_H
#define BEDIV_CLI_CHANGE_LINES_H

#include "base/terminal.h"
#include "change/diff.h"
#include "change/tested_lines.h"

void change_lines_format(const struct terminal *terminal, const struct diff *diff,
                         const struct tested_lines *lines, struct text *out);

#endif
