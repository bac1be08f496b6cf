/* A report as JSON, for scripts. docs/formats.md describes it. */
#ifndef BEDIV_TOOL_REPORT_JSON_H
#define BEDIV_TOOL_REPORT_JSON_H

#include "report/analysis.h"

void json_format_report(const struct report_data *data, struct text *out);

#endif
