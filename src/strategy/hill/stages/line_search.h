/* Moves one number of a case, to bring a measure down. Where the measure is the difference of two
 * operands, each step is the secant's, so a linear function is solved in two. Otherwise the step
 * doubles while that helps, as in the alternating variable method. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_LINE_SEARCH_H
#define BEDIV_STRATEGY_HILL_STAGES_LINE_SEARCH_H

#include "strategy/hill/stages/flat_case.h"

/* What a run has shown of an objective. */
struct reading {
    bool is_reached;
    bool has_difference;
    long double loss;       /* lower is better */
    long double difference; /* which is to be 0 */
};

struct line_search {
    bool is_choice, is_real;
    uint32_t choice;
    struct number_place place; /* if it is no whole choice */
    long double step;          /* the next, or 0 when the search is over */
    long double first_change;  /* of the difference, by a step of 1 */
    unsigned steps, failures;
    uint64_t bits_left; /* to be flipped one by one, if it does that instead */
};

/* Picks a number that has the byte at this offset. */
struct line_search line_search_start(const struct flat_case *flat, size_t at, struct rng *rng);

void line_search_use_bits(struct line_search *self, const struct flat_case *flat, size_t at);

/* Adds the next step's edit, or fails if there is none. `best` has the best reading so far. */
bool line_search_next(struct line_search *self, const struct flat_case *best, struct child *child);

/* Takes the reading before that step, and after it. */
void line_search_take(struct line_search *self, struct reading before, struct reading after);

#endif
