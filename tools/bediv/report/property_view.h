/* One property's part of a page, but for its files. It leads with what is poorly tested. */
#ifndef BEDIV_TOOL_REPORT_PROPERTY_VIEW_H
#define BEDIV_TOOL_REPORT_PROPERTY_VIEW_H

#include "report/analysis.h"
#include "report/sources.h"

void property_view_format(const struct analysis *analysis, struct page_sources *sources,
                          struct text *out);

#endif
