/* Runs a plan's trials, some at a time, and shows the progress. */
#ifndef BEDIV_TOOL_COMPARE_LAUNCHER_H
#define BEDIV_TOOL_COMPARE_LAUNCHER_H

#include "compare/plan.h"

#define LAUNCHER_LOG "output.txt" /* in a trial's folder */

/* Skips the finished trials. One that was cut short starts again, as a resumed search is not the
 * same as an unbroken one; its folder moves to OUT/unfinished/N. */
bool launcher_run(const struct plan *plan, size_t jobs, const char *out, struct error *error);

/* A trial with no valid case has a result like any other. */
bool launcher_is_finished(const char *folder);

/* Whether the folder is of a trial that was started and has not run to its limit. */
bool launcher_left_unfinished(const char *folder);

#endif
