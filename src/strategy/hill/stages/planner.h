/* Runs a batch's stage, if it has one, and the repairs of its children's checksums. It is private
 * memory. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_PLANNER_H
#define BEDIV_STRATEGY_HILL_STAGES_PLANNER_H

#include "strategy/hill/scheduler.h"
#include "strategy/hill/stages/repairer.h"
#include "strategy/hill/stages/stage.h"

struct planner {
    struct stage_context context;
    struct stage *stages[PARENT_SOURCE_COUNT];
    struct cmp_watch watch; /* a stage's site, and those of the checksums */

    /* Of the batch. */
    struct stage *stage;
    bool repairs, is_repair_due;
};

struct planner *planner_create(const struct strategy_setup *setup, struct rng *rng,
                               struct archive *archive, struct child child);

/* Ends the last batch's stage and repairs. */
static inline void planner_reset(struct planner *self)
{
    self->stage = NULL;
    self->repairs = self->is_repair_due = false;
}

/* Begins the stage of a source, and returns its parent. NULL if it has none or nothing to do. */
struct case_tree *planner_begin(struct planner *self, enum parent_source source);

static inline bool planner_knows_checksums(const struct planner *self)
{
    return self->context.repairer->known->watch.count;
}

/* The rest is only for a batch that has a stage or repairs. */
static inline bool planner_is_active(const struct planner *self)
{
    return self->stage || self->repairs;
}

/* Starts the next child, which is one of `parent` if neither a stage nor a repair has a plan. It
 * tells the strategy what to log. */
enum step planner_next(struct planner *self, const struct case_tree *parent,
                       struct strategy *strategy);

/* Leaves its results in the context. */
void planner_take(struct planner *self, const struct observation *run);

#endif
