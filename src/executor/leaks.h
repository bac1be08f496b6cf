/* Leaks, where the program has LeakSanitizer. Its check takes milliseconds, so a worker follows a
 * case's allocations and asks for one only when some outlive the case. Those of a cache always do,
 * so each place that allocates is checked less often the more it has been. */
#ifndef BEDIV_EXECUTOR_LEAKS_H
#define BEDIV_EXECUTOR_LEAKS_H

#include "executor/backtrace.h"
#include "shm/mapping.h"

enum leak_checks {
    LEAKS_UNSUPPORTED,
    LEAKS_CHECKED,
    LEAKS_UNCHECKABLE, /* the program leaks before any case, or the check cannot run here */
};

struct leaks {
    enum leak_checks checks;
    struct site *sites;      /* shared */
    _Atomic uintptr_t *live; /* scratch, where LeakSanitizer does not look for pointers */
};

struct leaks leaks_create(struct shared *shared);

/* Whatever this thread allocates in between is never a leak. */
void leaks_excuse_begin(void);
void leaks_excuse_end(void);

/* In a new worker, before its first case. With `thorough`, every survivor is checked. */
void leaks_follow(const struct leaks *leaks, bool thorough);

/* After a case: whether it calls for a check. */
bool leaks_suspected(void);

/* Checks now. If something has leaked, LeakSanitizer prints its report, and `allocation`, unless
 * it is NULL, gets the stack of the first leak in that. */
bool leaks_found(struct backtrace *allocation);

#endif
