/* branches.csv: each covered branch, with its abundances and its place in the source. One that only
 * saved cases have reached has abundances of 0. */
#ifndef BEDIV_STORE_BRANCHES_CSV_H
#define BEDIV_STORE_BRANCHES_CSV_H

#include "base/error.h"
#include "diversity/saved_coverage.h"

/* `program` is the harness's path, or empty for this process. Places are left out for any object
 * that is gone or has been built again. */
bool branches_csv_write(const char *folder, const struct trace_counts *counts,
                        const struct branches *branches, const struct saved_coverage *saved,
                        const char *program, struct error *error);

#endif
