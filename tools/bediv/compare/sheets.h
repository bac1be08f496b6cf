/* A study as CSV files, with all digits. A figure that is unknown is an empty cell. */
#ifndef BEDIV_SHEETS_H
#define BEDIV_SHEETS_H

#include "campaign/folder.h"
#include "compare/study.h"

bool sheets_write(const struct study *study, const struct folder *folder, struct error *error);

#endif
