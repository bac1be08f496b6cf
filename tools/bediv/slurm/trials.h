/* A comparison's trials as arrays of Slurm, and a job that writes the comparison after their end.
 */
#ifndef BEDIV_TOOL_SLURM_TRIALS_H
#define BEDIV_TOOL_SLURM_TRIALS_H

#include "compare/plan.h"

bool trials_are_finished(const struct plan *plan);

/* Submits or prints those that are not. */
bool trials_submit(const struct plan *plan, const struct call *call, const char *out,
                   struct error *error);

#endif
