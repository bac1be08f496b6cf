/* Decides what `hill` tries next, on two levels.
 *
 * First, each batch of cases gets a goal. Rewards for different goals cannot be compared, so the
 * goals divide the cost by rule. Climbing has up to two thirds of it, and less when the branches
 * are already evenly exercised or when its cases seldom have a new trace. Exploring has the rest. A
 * running credit holds them to those shares, whatever their cases cost.
 *
 * Second, each decision about the batch, such as the kind of mutation, is made by a bandit. Each
 * goal has its own bandits, since what finds new branches is not what evens out the known ones. A
 * decision is credited with the reward of the cases that it made, and charged with their cost. */
#ifndef BEDIV_STRATEGY_HILL_SCHEDULER_H
#define BEDIV_STRATEGY_HILL_SCHEDULER_H

#include "strategy/hill/bandit.h"
#include "strategy/hill/raw/havoc.h"
#include "strategy/hill/value_mutator.h"

enum goal {
    GOAL_EXPLORE, /* for new coverage, and for failures */
    GOAL_CLIMB,   /* for diversity */
    GOAL_SEEK,    /* it replaces most climbing until some case is valid; it has no reward */
    GOAL_AIM,     /* for changed code; it takes its share before the others */
    GOAL_COUNT
};

/* Where a parent comes from. */
enum parent_source {
    PARENT_ANY, /* these two use a pool when climbing, and otherwise a rare champion */
    PARENT_VALID,
    PARENT_NEWEST,         /* a case that recently had new coverage */
    PARENT_EVENT,          /* the first case to have had some event */
    PARENT_SIZED,          /* a large valid case (size_classes.h) */
    PARENT_INPUT_TO_STATE, /* from here on, a stage picks it (stages/stage.h) */
    PARENT_COLOURISED,
    PARENT_DISTANCE,
    PARENT_DEPTH,
    PARENT_MAXIMUM,
    PARENT_TRIMMING,
    PARENT_FIELDS,
    PARENT_ALLOCATIONS,
    PARENT_FED,            /* a rare champion of the fed cases, unless the stage makes a new one */
    PARENT_NONE,           /* the cases are fresh, and may have a bias */
    PARENT_NONE_UNSPANNED, /* the cases are made as `random` makes them, and as fast */
    PARENT_SOURCE_COUNT
};

enum decision {
    DECIDE_PARENT,
    DECIDE_MUTATION,
    DECIDE_STACK_SIZE, /* a case has 2 to this power edits */
    DECIDE_LOCALITY,   /* whether the edits stay near the parent's focus */
    DECIDE_BIAS,
    DECIDE_HAVOC, /* these two are for raw bytes */
    DECIDE_GRAIN,
    DECIDE_REPAIR,      /* whether checksums are kept right */
    DECIDE_OTHER_DRAWS, /* whether a fed case has those mutated, in place of its bytes */
    DECISION_COUNT
};

struct scheduler {
    struct rng *rng;
    struct bandit bandits[GOAL_COUNT][DECISION_COUNT];
    float climb_share;
    float new_trace_rate; /* among the recent cases of climbing */
    double climb_credit;  /* the cost that climbing is owed */
    double aim_credit;    /* the same for aiming */
    bool has_aim;

    bool is_raw;
    uint8_t refusals[PARENT_SOURCE_COUNT]; /* of each source, in a row */
    uint64_t batches;
    unsigned warm_up_batches; /* how many are left */

    enum goal goal;
    unsigned decided[DECISION_COUNT];
    unsigned made; /* a bit for each decision that stands, other than the parent */
    float made_reward, made_cost;
    float batch_reward, batch_cost;
};

void scheduler_init(struct scheduler *self, const struct custom_mutator *custom, struct rng *rng);

/* Says that fresh cases are raw bytes, of which a subject rejects nearly all at once. */
void scheduler_expect_raw(struct scheduler *self);

/* Sets climbing's share. `unevenness` is ln B(0) - ln B(1): where it is small, B(1) is near its
 * ceiling and there is little to climb. */
void scheduler_adjust(struct scheduler *self, double unevenness);

/* Credits the batch that has ended, and picks the next one's goal and kind of parent. */
enum parent_source scheduler_start_batch(struct scheduler *self, bool has_valid_case);

/* The first picks another kind of parent, if that one has nothing to offer. The second says that it
 * has. */
enum parent_source scheduler_pick_again(struct scheduler *self);
void scheduler_note_offer(struct scheduler *self, enum parent_source source);

/* Cheap cases come in longer batches, which share the cost of deciding. That waits until a campaign
 * is old enough to have tried each kind of batch many times. */
size_t scheduler_batch_size(const struct scheduler *self, float mean_cost);

/* The first case of a batch to ask decides for the rest. After a costly case, beside which
 * deciding is free, the next one decides again. */
static inline unsigned scheduler_decide(struct scheduler *self, enum decision decision)
{
    if (!(self->made & 1U << decision))
        self->decided[decision] = bandit_pick(&self->bandits[self->goal][decision], self->rng);
    self->made |= 1U << decision;
    return self->decided[decision];
}

struct bias scheduler_decide_bias(struct scheduler *self);

/* Ends a case, and adds it to its batch. */
void scheduler_reward(struct scheduler *self, float reward, float cost, bool has_new_trace);

#endif
