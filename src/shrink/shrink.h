/* The shrinker: makes a failing case as simple as it can while it fails in the same way. It works
 * on choices and spans, so it needs nothing from the generator's author.
 *
 * Of two cases, the simpler has fewer choices; failing that, fewer bytes; failing that, the simpler
 * value at the first choice where they differ. */
#ifndef BEDIV_SHRINK_SHRINK_H
#define BEDIV_SHRINK_SHRINK_H

#include "shrink/proposal.h"

enum ruling { RULING_SAME_FAILURE, RULING_OTHERWISE, RULING_OUT_OF_BUDGET };

/* Runs proposals. After a run, `record` and `bounds` tell what the generator made of it. */
struct judge {
    enum ruling (*run)(struct judge *judge, const struct proposal *proposal);
    const struct record *record;
    const struct bounds *bounds;
};

struct shrunk {
    struct choices choices; /* a duplicate, for the caller to free */
    uint64_t runs;
    bool is_complete; /* no pass could do more; otherwise the budget ran out */
};

/* Fails if the case itself does not fail before the judge. */
bool shrink(struct judge *judge, const struct choices *failing, struct shrunk *result);

#endif
