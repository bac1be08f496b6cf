#include "strategy/hill/stages/planner.h"

#include "strategy/hill/stages/operands/operands.h"

enum { COST_OF_LOGGED_PAIR = 30 };

/* Only a harness's own mutator may edit its inputs, if it has one. */
struct planner *planner_create(const struct strategy_setup *setup, struct rng *rng,
                               struct archive *archive, struct child child)
{
    struct shared *shared = setup->shared;
    size_t most = setup->max_choices;
    struct planner *self = private_alloc(shared, sizeof *self);
    child.room_size = 2 * (most + FLAT_MAX_BYTES);
    child.room = private_alloc(shared, child.room_size);
    self->context = (struct stage_context){rng, archive, child, repairer_create(shared, most)};
    uint8_t *tried = shared_alloc(shared, OPERANDS_REMEMBERED);
    self->stages[PARENT_INPUT_TO_STATE] = input_to_state_create(shared, most, tried, false);
    self->stages[PARENT_DISTANCE] = local_search_create(shared, most, OBJECTIVE_DISTANCE);
    self->stages[PARENT_DEPTH] = local_search_create(shared, most, OBJECTIVE_DEPTH);
    self->stages[PARENT_MAXIMUM] = local_search_create(shared, most, OBJECTIVE_MAXIMUM);
    self->stages[PARENT_ALLOCATIONS] = allocation_failures_create(shared);
    self->stages[PARENT_FED] = conversion_create(shared, most);
    if (!havoc_is_custom(child.havoc)) {
        self->stages[PARENT_COLOURISED] = input_to_state_create(shared, most, tried, true);
        self->stages[PARENT_TRIMMING] = trimming_create(shared, most);
        self->stages[PARENT_FIELDS] = field_learning_create(shared);
    }
    return self;
}

struct case_tree *planner_begin(struct planner *self, enum parent_source source)
{
    struct stage *stage = self->stages[source];
    struct case_tree *parent = stage ? stage->begin(stage, &self->context) : NULL;
    self->stage = parent ? stage : NULL;
    return parent;
}

static const struct cmp_watch *sites_to_log(struct planner *self)
{
    const struct cmp_watch *wanted = self->context.watch;
    if (!self->repairs || (wanted && !wanted->count))
        return wanted;
    self->watch = self->context.repairer->known->watch;
    if (wanted)
        cmp_watch_add(&self->watch, wanted->sites[0]);
    return self->watch.count ? &self->watch : NULL;
}

enum step planner_next(struct planner *self, const struct case_tree *parent,
                       struct strategy *strategy)
{
    struct stage_context *context = &self->context;
    enum step step = STEP_MUTATE;
    if (self->is_repair_due) {
        repairer_start(context->repairer, &context->child);
        step = STEP_EDITED;
    } else {
        context->watch = NULL;
        context->allocation_list = NULL;
        context->repairer->count = 0;
        if (self->stage)
            step = self->stage->next(self->stage, context);
        else
            child_start(&context->child, parent);
    }
    context->child.replay->wants_limits = true;
    strategy->cmp_watch = sites_to_log(self);
    strategy->source.allocation_list = context->allocation_list;
    return step;
}

/* A stage sees a child only once its checksums are right. */
void planner_take(struct planner *self, const struct observation *run)
{
    struct stage_context *context = &self->context;
    const struct cmp_log *log = run->cmp_log;
    if (log)
        context->cost += (float)(log->cost + COST_OF_LOGGED_PAIR * cmp_log_number_count(log));
    self->is_repair_due =
        self->repairs && log && repairer_take(context->repairer, &context->child, run);
    if (self->stage && !self->is_repair_due)
        self->stage->take(self->stage, context, run);
}
