/* branches.csv: each covered branch, with its abundances and its place in the source. */
#ifndef BEDIV_STORE_BRANCHES_CSV_H
#define BEDIV_STORE_BRANCHES_CSV_H

#include "base/error.h"
#include "coverage/branches.h"
#include "diversity/trace_counts.h"

/* `program` is the harness's path, or empty for this process. Places are left out for any object
 * that is gone or has been built again. */
bool branches_csv_write(const char *folder, const struct trace_counts *counts,
                        const struct branches *branches, const char *program, struct error *error);

#endif
