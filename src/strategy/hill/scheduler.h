/* How `hill` shares its effort: among three goals, and for each among the ways to make a case.
 * Effort is cost, not runs, and each way gets it by what it has yielded toward that goal. */
#ifndef BEDIV_STRATEGY_HILL_SCHEDULER_H
#define BEDIV_STRATEGY_HILL_SCHEDULER_H

#include "strategy/hill/bandit.h"
#include "strategy/hill/havoc.h"
#include "strategy/hill/values.h"

enum goal {
    GOAL_EXPLORE, /* for new coverage, and for failures */
    GOAL_CLIMB,   /* for diversity */
    GOAL_SEEK,    /* for the first valid case; it stands in for climbing until then */
    GOAL_COUNT
};

/* Where a parent comes from. */
enum stock {
    STOCK_ANY, /* these two are pools for a climber, and else champions */
    STOCK_VALID,
    STOCK_NEWEST,
    STOCK_HINTS,
    STOCK_FRESH, /* none, and the case leans */
    STOCK_BLIND, /* none, and the case is made as `random` makes it, at that speed */
    STOCK_COUNT
};

enum decision {
    DECIDE_STOCK, /* once for a turn of a few cases */
    DECIDE_MUTATION,
    DECIDE_DOSE, /* 2 to this power of edits */
    DECIDE_LOCALITY,
    DECIDE_LEANING,
    DECIDE_HAVOC, /* these two are for raw bytes */
    DECIDE_GRAIN,
    DECISION_COUNT
};

struct effort {
    struct bandit bandits[GOAL_COUNT][DECISION_COUNT];
    float climbing_share;
    float freshness; /* the share of climbing's late cases that had a new trace */
    double owed;     /* to climbing */

    unsigned first_turns; /* that are left */

    enum goal goal;
    unsigned decided[DECISION_COUNT];
    unsigned open; /* a bit for each decision that the current case has taken */
    float turn_reward, turn_cost;
};

void effort_init(struct effort *effort, const struct custom_mutator *custom);

/* `unevenness` is ln B(0) - ln B(1). Where there is little of it, there is little to climb. */
void effort_adjust(struct effort *effort, double unevenness);

enum stock effort_start_turn(struct effort *effort, bool has_valid_case, struct rng *rng);
void effort_end_turn(struct effort *effort);

static inline unsigned effort_decide(struct effort *effort, enum decision decision, struct rng *rng)
{
    effort->open |= 1U << decision;
    return effort->decided[decision] = bandit_pick(&effort->bandits[effort->goal][decision], rng);
}

struct leaning effort_decide_leaning(struct effort *effort, struct rng *rng);

/* Ends a case. */
void effort_reward(struct effort *effort, float reward, float cost, bool is_new);

#endif
