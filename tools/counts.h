/* Abundances from a file: one count on each line, or a campaign's branches.csv. */
#ifndef BEDIV_COUNTS_H
#define BEDIV_COUNTS_H

#include "base/lines.h"

enum { COUNTS_MAX_FILE = 1 << 30 };

struct counts {
    double *items; /* on the heap, whatever the result */
    size_t count;
};

bool counts_parse(struct counts *counts, struct view text, struct error *error);

#endif
