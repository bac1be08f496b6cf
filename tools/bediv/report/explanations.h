/* The parts of a page that say why coverage is as it is: the blockers, and what the generator
 * makes.
 */
#ifndef BEDIV_TOOL_REPORT_EXPLANATIONS_H
#define BEDIV_TOOL_REPORT_EXPLANATIONS_H

#include "report/analysis.h"
#include "report/sources.h"

void explanations_format_blockers(const struct analysis *analysis,
                                  const struct page_sources *sources, struct text *out);
void explanations_format_generator(const struct analysis *analysis,
                                   const struct page_sources *sources, struct text *out);

/* How well each changed line is tested, if the campaign had a diff. */
void explanations_format_changes(const struct details *details, const struct page_sources *sources,
                                 struct text *out);

#endif
