/* The lines of a summary that tell of bd_event, bd_maximize and bd_fail_allocations. */
#ifndef BEDIV_CLI_LABEL_LINES_H
#define BEDIV_CLI_LABEL_LINES_H

#include "campaign/snapshot.h"

/* They are of this session's runs. There are none unless the harness makes those calls. */
void label_lines_format(const struct snapshot *now, struct text *out);

/* Of labels and values that were past their limits. */
void label_lines_warn(const struct snapshot *now);

#endif
