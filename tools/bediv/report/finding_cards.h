/* The part of a page that is about findings. */
#ifndef BEDIV_TOOL_REPORT_FINDING_CARDS_H
#define BEDIV_TOOL_REPORT_FINDING_CARDS_H

#include "report/analysis.h"

/* A card for each that this build has shown, and a table of the rest. */
void finding_cards_format(const struct analysis *analysis, struct text *out);

/* A table of all of a project's. */
void finding_cards_format_all(const struct report_data *data, struct text *out);

#endif
