/* A study as CSV files, with all digits. A figure that is unknown is an empty cell. */
#ifndef BEDIV_TOOL_COMPARE_SHEETS_H
#define BEDIV_TOOL_COMPARE_SHEETS_H

#include "compare/study.h"
#include "store/workdir.h"

bool sheets_write(const struct study *study, const struct workdir *folder, struct error *error);

#endif
