/* zest: coverage-guided mutation of one stream of bytes, from which all the choices are decoded
 * (Padhye et al., ISSTA 2019). Any bytes decode to a well-formed input, so random mutation of the
 * stream is structural mutation of the input. */
#include "strategy/strategy.h"
#include "strategy/zest/queue.h"

struct zest {
    struct strategy strategy;
    struct rng rng;
    struct stream stream;
    struct source *saved;
    const struct append_log *queue;
    const struct seen_coverage *seen_coverage;
    struct batch batch;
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
    *self =
        (struct zest){.rng = rng, .queue = common, .seen_coverage = setup->feedback.seen_coverage};
    self->stream = stream_create(setup->shared, setup->max_choices, &self->rng);
    self->strategy.source = (struct source){NULL, &self->stream, &self->stream};
    return &self->strategy;
}

static enum lineage start(struct strategy *strategy)
{
    struct zest *self = (struct zest *)strategy;
    strategy->source.supply = NULL;
    if (!self->batch.children_left)
        queue_next_batch(self->queue, &self->batch, self->seen_coverage->covered);
    self->batch.children_left--;
    queue_load(self->batch.parent, &self->stream, 1);
    queue_mutate(&self->stream);
    return self->batch.parent ? LINEAGE_MIXED : LINEAGE_FRESH;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct zest *self = (struct zest *)strategy;
    strategy->source.supply = supply_saved;
    self->saved = saved;
    queue_load(NULL, &self->stream, 1);
}

static bool observe(struct strategy *strategy, const struct observation *run)
{
    struct zest *self = (struct zest *)strategy;
    const struct new_coverage *novelty = &run->novelty.coverage;
    return observation_has_new_coverage(run) &&
           queue_add(self->queue, &self->stream, 1, run->branches,
                     novelty->branch || novelty->valid_branch || run->novelty.event ||
                         run->novelty.maximum);
}

const struct strategy_type strategy_zest = {
    "zest", "mutates all choices alike, and keeps cases with new coverage",
    create, join,
    start,  adopt,
    observe};
