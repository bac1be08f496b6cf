/* A case's arguments and draws, as lines of a report. An explanation is optional, and has its free
 * regions marked. */
#ifndef BEDIV_TRIAGE_LISTING_H
#define BEDIV_TRIAGE_LISTING_H

#include "shrink/explain.h"

#define LISTING_FREE "/* any */"

void listing_add_arguments(const struct record *record, const struct explanation *explanation,
                           struct text *out);

/* Each draw stands beside its line of the source. */
void listing_add_draws(const struct record *record, const struct explanation *explanation,
                       bool is_only_free, struct text *out);

#endif
