/* lcov's tracefile, in which a count is of unique traces, and only lines with a branch appear. */
#ifndef BEDIV_TOOL_REPORT_LCOV_H
#define BEDIV_TOOL_REPORT_LCOV_H

#include "report/outline.h"

void lcov_format(const struct outline *outline, struct text *out);

#endif
