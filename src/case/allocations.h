/* Makes the subject's allocations fail. The linker sends them through coverage/hooks/allocations.c,
 * which asks here.
 *
 * Which one fails is a choice: n for the nth since the draw, and -n for that and all later ones. It
 * is recorded only if it is not 0. So a case in which none fails has the same choices as it would
 * without bd_fail_allocations, and a source that replays one must not spend a choice on the draw.
 */
#ifndef BEDIV_CASE_ALLOCATIONS_H
#define BEDIV_CASE_ALLOCATIONS_H

#include "case/case.h"

/* bd_fail_allocations. Unless `is_wanted`, only a saved case has one fail. */
void allocations_draw(bd_case *c, uintptr_t caller, bool is_wanted);

/* At the case's end. */
void allocations_stop(bd_case *c);

/* A *site* is a hash of the innermost calls that lead to an allocation. It is the same in each
 * process of one build, and is never 0. A source may ask for a list of them: a site is on it for
 * its first allocation, its second, its fourth and so on. */
enum { ALLOCATION_LIST_SIZE = 4096 };

struct allocation_list {
    _Atomic size_t count; /* it may pass the limit */
    size_t cost;          /* of making the list, in hits */
    struct listed_allocation {
        uint32_t site, ordinal;
        uint32_t at_site; /* how many the site has made, with this one */
    } items[ALLOCATION_LIST_SIZE];
};

#endif
