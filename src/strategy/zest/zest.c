/* zest: mutates one stream of bytes behind all the choices (Padhye et al., ISSTA 2019). */
#include "strategy/strategy.h"
#include "strategy/zest/queue.h"

struct zest {
    struct strategy strategy;
    struct rng rng;
    struct stream stream;
    struct source *saved;
    const struct append_log *queue;
    const struct seen_coverage *seen_coverage;
    struct turn turn;
};

static uint64_t supply_saved(struct source *source, const struct domain *domain)
{
    struct zest *self = (struct zest *)source;
    return stream_copy(&self->stream, self->saved, domain);
}

static void *create(const struct strategy_setup *setup)
{
    return queue_create(setup->shared);
}

static struct strategy *join(const struct strategy_setup *setup, void *common, struct rng rng)
{
    struct zest *self = shared_alloc(setup->shared, sizeof *self);
    *self = (struct zest){.rng = rng, .queue = common, .seen_coverage = setup->seen_coverage};
    self->stream = stream_create(setup->shared, setup->max_choices, &self->rng);
    self->strategy.source = (struct source){NULL, &self->stream, &self->stream};
    return &self->strategy;
}

static enum lineage start(struct strategy *strategy)
{
    struct zest *self = (struct zest *)strategy;
    strategy->source.supply = NULL;
    if (!self->turn.children_left)
        queue_next_turn(self->queue, &self->turn, self->seen_coverage->covered);
    self->turn.children_left--;
    queue_load(self->turn.parent, &self->stream, 1);
    queue_mutate(&self->stream);
    return self->turn.parent ? LINEAGE_MIXED : LINEAGE_FRESH;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct zest *self = (struct zest *)strategy;
    strategy->source.supply = supply_saved;
    self->saved = saved;
    queue_load(NULL, &self->stream, 1);
}

static bool observe(struct strategy *strategy, const struct observation *seen)
{
    struct zest *self = (struct zest *)strategy;
    const struct novelty *novelty = &seen->novelty;
    return observation_is_new_coverage(seen) &&
           queue_add(self->queue, &self->stream, 1, seen->branches,
                     novelty->branch || novelty->valid_branch);
}

const struct strategy_type strategy_zest = {
    "zest", "mutates all choices alike, and keeps cases with new coverage",
    create, join,
    start,  adopt,
    observe};
