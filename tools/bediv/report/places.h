/* The parts of a report that are about places in the source. */
#ifndef BEDIV_TOOL_REPORT_PLACES_H
#define BEDIV_TOOL_REPORT_PLACES_H

#include "report/breakdown.h"

/* The functions whose branches are rare, and those with branches that were never covered. */
void places_format_weak(const struct breakdown *breakdown, bool knows_uncovered, struct text *out);

/* All files and functions. */
void places_format_all(const struct breakdown *breakdown, struct text *out);

/* The files' text, and the viewer that colours it. A file that is newer than the build is marked.
 */
void places_format_sources(const struct breakdown *breakdown, time_t built, struct text *out);

#endif
