/* A *runaway* is a case that goes on drawing far past its budget, whatever values it gets. That is
 * either a generator that was asked for a huge count, or a subject that loops or recurses for ever
 * through a mock. They differ in how they respond when all the case's numbers are scaled down: the
 * first gets shorter by degrees, and the second stays endless until it is suddenly short. */
#ifndef BEDIV_TRIAGE_RUNAWAY_H
#define BEDIV_TRIAGE_RUNAWAY_H

#include "executor/runner.h"

/* The runner's worker has just ended in a runaway, on these choices. Returns whether it is the
 * generator's. */
bool runaway_is_counted(struct runner *runner, const struct choices *choices);

#endif
