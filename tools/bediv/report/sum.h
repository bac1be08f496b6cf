/* The sites of several properties as one. The same code may be in several harnesses, so a branch is
 * known by its file, its function, its line and its rank among the branches there. */
#ifndef BEDIV_TOOL_REPORT_SUM_H
#define BEDIV_TOOL_REPORT_SUM_H

#include "report/sites.h"

/* Adds those of a breakdown, which must outlast the sum. Their traces add up. */
void sum_add_sites(struct sites *sum, const struct sites *sites);

#endif
