/* What the kernel says of a process's memory, threads and time. */
#ifndef BEDIV_EXECUTOR_USAGE_H
#define BEDIV_EXECUTOR_USAGE_H

#include "base/base.h"

#include <sys/types.h>

/* In bytes: the resident pages less the shared ones, which are bediv's. */
uint64_t usage_private_memory(pid_t pid);

/* Whether that has ever been above a limit in this process. */
bool usage_has_peaked_above(uint64_t limit);
void usage_forget_peak(void);

/* Whether a process's main thread runs, or waits for a processor. */
bool usage_is_runnable(pid_t pid);

/* Of this process. */
bool usage_has_other_threads(void);
bool usage_is_debugged(void);
pid_t usage_first_child(void); /* or 0 */

/* The seconds are totals so far, which fall when a thread ends. */
struct activity {
    double cpu_seconds;    /* with its children's */
    double queued_seconds; /* for which its threads have waited for a processor */
    bool is_runnable;      /* any of its threads, or any child */
    double peer_delay;     /* the share of its wait that load on another process may explain */
};

/* To find the living children takes longer, so that is optional. */
struct activity usage_activity(pid_t pid, bool with_children);

double usage_cpu_seconds(pid_t pid);

#endif
