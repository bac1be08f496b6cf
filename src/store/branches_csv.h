/* branches.csv: each covered branch, with its abundances and its place in the source. */
#ifndef BEDIV_STORE_BRANCHES_CSV_H
#define BEDIV_STORE_BRANCHES_CSV_H

#include "base/text.h"
#include "coverage/branches.h"
#include "diversity/trace_counts.h"

/* `program` is the harness's path, or empty for this process. Places are left out for any object
 * that is gone or has been built again. */
void branches_csv_format(const struct branches *branches, const struct abundances *abundances,
                         const char *program, struct text *out);

#endif
