/* The shrinker: makes a failing case as simple as it can while it fails in the same way. As in
 * Hypothesis, it edits the choices and runs the generator on them again. So it needs nothing from
 * the generator's author, and each result is an input that the generator could have made.
 *
 * Of two cases, the simpler has fewer choices; failing that, fewer bytes; failing that, the simpler
 * value at the first choice where they differ. Only a strictly simpler case is accepted, so
 * shrinking always ends. */
#ifndef BEDIV_SHRINK_SHRINK_H
#define BEDIV_SHRINK_SHRINK_H

#include "coverage/cmp_log.h"
#include "shrink/proposal.h"

enum proposal_outcome { OUTCOME_SAME_FAILURE, OUTCOME_OTHER, OUTCOME_OUT_OF_BUDGET };

/* The caller's way to run a proposal. After a run, `record` and `bounds` hold what the generator
 * really drew. */
struct judge {
    enum proposal_outcome (*run)(struct judge *judge, const struct proposal *proposal);
    const struct record *record;
    const struct bounds *bounds;
    const struct cmp_log
        *cmp_log; /* optional: after a run that logged them, and did not fail or was a variation */
};

struct shrunk {
    struct choices choices; /* a duplicate, for the caller to free */
    uint64_t runs;
    bool is_complete; /* no pass could do more; otherwise the budget ran out */
};

/* Returns false if the case itself does not fail when it is run. */
bool shrink(struct judge *judge, const struct choices *failing, struct shrunk *result);

#endif
