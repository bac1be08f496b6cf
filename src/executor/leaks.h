/* Leaks, where the program has LeakSanitizer. Its check takes milliseconds, so a worker follows a
 * case's allocations and asks for one only when some outlive the case. Those of a cache always do,
 * so each place that allocates is checked less often the more it has been. */
#ifndef BEDIV_EXECUTOR_LEAKS_H
#define BEDIV_EXECUTOR_LEAKS_H

#include "case/record.h"
#include "executor/backtrace.h"
#include "shm/append_log.h"

enum leak_checks {
    LEAKS_UNSUPPORTED,
    LEAKS_CHECKED,
    LEAKS_UNCHECKABLE, /* the check cannot run here, or could not tell the program's leaks apart */
};

struct leaks {
    enum leak_checks checks;
    bool has_others;         /* the program may leak before any case */
    struct site *sites;      /* shared */
    struct append_log cases; /* for each site, the first that left a block of it */
    _Atomic uintptr_t *live; /* scratch, where LeakSanitizer does not look for pointers */
};

struct leaks leaks_create(struct shared *shared);

/* Whether checks are on, which the sanitizer's options decide too. It takes a tenth of a second. */
bool leaks_would_show(const struct leaks *leaks);

/* Whatever this thread allocates in between is never a leak. */
void leaks_excuse_begin(void);
void leaks_excuse_end(void);

/* In a new worker, before its first case. With `thorough`, every survivor is checked. */
void leaks_follow(const struct leaks *leaks, bool thorough);

/* After a case: whether it calls for a check. What a case past its budget leaves is no leak. */
bool leaks_suspected(const struct record *record);

/* Checks now. If something has leaked, LeakSanitizer prints its report, and `allocation`, unless
 * it is NULL, gets the stack of the first leak in that. */
bool leaks_found(struct backtrace *allocation);

/* The same in a child of the subject that calls exit, for the blocks that it allocated itself. */
bool leaks_found_in_child(const struct record *record, struct backtrace *allocation);

/* LeakSanitizer checks by itself as the process exits. If it finds a block that a case has left,
 * `allocation` gets its stack, and `on_leak` is called. */
void leaks_await_exit(struct backtrace *allocation, void (*on_leak)(void));

/* The first case that left a block from the place of the leak that was found. */
bool leaks_first_case(struct choices *choices);

#endif
