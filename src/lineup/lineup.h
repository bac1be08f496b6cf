/* Finds how a saved case lines up with its generator as that is now. If the aligner's first pass
 * leaves any doubt, this tries plans that differ from the best so far by one rule, starting near
 * the first doubt. The best plan makes the saved input, or else loses and alters the fewest
 * choices. Each try is a whole run of the property:
 *
 *     lineup_start(...);
 *     for (struct source *source; (source = lineup_next(...));)
 *         lineup_take(..., the verdict of a run on the source);
 *
 * If a finding's case has a failing allocation, a thorough search then has others fail in its
 * place. The last run is of the best plan, so the record then holds the case as it is now. If the
 * struct is in shared memory and a try fails, another worker can go on with the next. */
#ifndef BEDIV_LINEUP_LINEUP_H
#define BEDIV_LINEUP_LINEUP_H

#include "lineup/aligner.h"
#include "lineup/allocation_sweep.h"

enum fit {
    FIT_UNKNOWN,     /* no run has ended */
    FIT_STALE,       /* neither of the others */
    FIT_OTHER_INPUT, /* every choice went to a draw just like its own, yet the input differs */
    FIT_SAME,        /* it makes the saved input, and uses each choice that was no part of that */
};

struct candidate {
    struct lineup_plan plan;
    enum fit fit;
    bool is_rejected; /* by an assumption */
    size_t cost;
    struct alignment alignment;
};

enum { LINEUP_MAX_TRIES = 256 };

/* The zero value is ready for a first case. What it learns from one case it tries on the next. */
struct lineup {
    const struct casefile *saved;
    bool sweeps_any_case; /* the owner's setting: not only a finding's, if allocations may fail */
    bool is_thorough;     /* it goes on after the saved input is made, as another try may fail */
    size_t tries, allowance;
    double deadline;
    bool is_over, is_last_best;

    struct candidate best;
    uint64_t first_fit; /* a hash of the choices of the first try that was FIT_SAME */
    bool is_ambiguous;  /* a later one had others */
    struct lineup_plan base, learnt;
    struct plan_rule rules[LINEUP_MAX_TRIES]; /* to add to the base, in turn */
    size_t rule_count, next_rule;
    bool has_improved; /* on the base */
    struct aligner aligner;
    struct allocation_sweep sweep;
};

void lineup_start(struct lineup *self, const struct casefile *saved, bool is_thorough);

/* The source for the case's next run, or NULL once the search is over. */
struct source *lineup_next(struct lineup *self, bd_case *c);
void lineup_take(struct lineup *self, enum verdict verdict);

/* Whether a plain replay, whose outline is in the record, has made just the saved case. Then there
 * is nothing to line up. */
bool lineup_is_needless(const struct casefile *saved, const struct record *record);

/* Says why a case that is not FIT_SAME is not, as the end of a sentence. */
const char *lineup_explain(enum fit fit, const struct casefile *saved);

#endif
