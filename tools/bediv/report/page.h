/* A report as one page. A project's opens with all properties together, and has a view of each. */
#ifndef BEDIV_TOOL_REPORT_PAGE_H
#define BEDIV_TOOL_REPORT_PAGE_H

#include "report/analysis.h"

void page_format(const struct report_data *data, struct text *out);

#endif
