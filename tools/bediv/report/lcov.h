/* lcov's tracefile, in which a count is of unique traces, and only lines with a branch appear. */
#ifndef BEDIV_TOOL_REPORT_LCOV_H
#define BEDIV_TOOL_REPORT_LCOV_H

#include "report/breakdown.h"

void lcov_format(const struct breakdown *breakdown, struct text *out);

#endif
