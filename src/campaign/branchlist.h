/* branches.csv: each covered branch, with its abundances and its place in the source. */
#ifndef BEDIV_BRANCHLIST_H
#define BEDIV_BRANCHLIST_H

#include "base/text.h"
#include "coverage/branches.h"
#include "diversity/census.h"

void branchlist_format(const struct branches *branches, const struct abundances *abundances,
                       struct text *out);

#endif
