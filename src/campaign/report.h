/* A case and a failure, in words. Users' bytes are escaped, so the text is safe on a terminal. */
#ifndef BEDIV_REPORT_H
#define BEDIV_REPORT_H

#include "campaign/failure.h"

/* "valid", or "invalid" with the reason. Only the process that ran the case knows that. */
void report_verdict(const bd_case *c, enum verdict verdict, struct text *out);

/* The case's input, or its choices if it named none, and its notes. */
void report_case(const struct record *record, struct text *out);

/* All of report.txt. `worker` is the one that ended in the failure. */
void report_failure(const struct failure *failure, const struct worker *worker,
                    const char *case_path, bool reproducible, struct text *out);

#endif
