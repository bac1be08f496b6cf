/* A study as one page, by the paper's three questions. */
#ifndef BEDIV_TOOL_COMPARE_PAGE_H
#define BEDIV_TOOL_COMPARE_PAGE_H

#include "compare/study.h"

void page_format_study(const struct study *study, struct text *out);

#endif
