/* A case's draws as a report lists them, each beside its line of the source. */
#ifndef BEDIV_TRIAGE_DRAWS_H
#define BEDIV_TRIAGE_DRAWS_H

#include "case/record.h"

/* A case that kept no notes has only its bare choices to show. */
void draws_format(const struct record *record, struct text *out);

#endif
