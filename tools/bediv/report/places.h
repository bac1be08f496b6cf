/* The parts of a report that are about places in the source. */
#ifndef BEDIV_TOOL_REPORT_PLACES_H
#define BEDIV_TOOL_REPORT_PLACES_H

#include "report/sources.h"

/* The functions whose branches are rare, and those with branches that were never covered. */
void places_format_weak(const struct breakdown *breakdown, bool knows_uncovered,
                        struct page_sources *sources, struct text *out);

/* All files and functions. */
void places_format_all(const struct breakdown *breakdown, const struct page_sources *sources,
                       struct text *out);

#endif
