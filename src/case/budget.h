/* A case's budget of choices and bytes, which keeps a generator from running away.
 *
 * It may grow, so that the bounds which a draw states can be reached: a long text is granted its
 * bytes, and each round of the widest open loop is granted what it has spent. A loop inside itself
 * is no wider, so a recursion gains nothing by that.
 *
 * Past its budget a case is invalid, and its draws get the simplest values, which end most
 * generators. Then other values are tried in turn. A case that no values end may be a subject that
 * loops through a mock, which triage/runaway.h decides. */
#ifndef BEDIV_CASE_BUDGET_H
#define BEDIV_CASE_BUDGET_H

#include "bediv.h"
#include "case/domain.h"

struct budget {
    size_t choices;
    size_t ceiling;    /* that it may grow to; at most the record's capacity */
    bool is_unbounded; /* a runaway is not left by force, and so hangs or overflows the stack */

    /* A case that draws in the last quarter of the stack is past its budget too. */
    uintptr_t stack_end;
    size_t stack_size;
};

/* For a case on this thread. */
struct budget budget_create(size_t choices, size_t ceiling);

/* The running case's use of its budget. */
struct spending {
    size_t granted;
    size_t widest_loop; /* the bound of the widest that is open */

    /* Past the budget, values are picked in one way for a phase, and then in another. */
    uint64_t phase, phase_end;
    uintptr_t phase_stack; /* the shallowest that it has been in this phase */
    struct rng rng;
};

static inline bool budget_has_stack(const struct budget *budget)
{
    return (uintptr_t)__builtin_frame_address(0) - budget->stack_end >= budget->stack_size / 4;
}

/* How many of a text's bytes would be granted. */
size_t budget_for_text(bd_case *c, const struct domain *domain);
void budget_grant(bd_case *c, size_t amount);

/* Sets a new loop's `width` and `left`, if its rounds are to be granted. */
void budget_begin_loop(bd_case *c, bd_impl_loop *loop);

/* These answer a draw that is past the budget, or that comes from the wrong thread. The second
 * gives text in the case's memory, with room for `extra` bytes after it. */
uint64_t budget_answer(bd_case *c, const struct domain *domain);
char *budget_answer_text(bd_case *c, const struct domain *domain, size_t extra, uint64_t *size);

#endif
