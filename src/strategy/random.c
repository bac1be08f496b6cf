/* random: fresh choices for each case, as in QuickCheck. */
#include "case/stream.h"
#include "strategy/strategy.h"

struct random_strategy {
    struct strategy strategy;
    struct rng rng;
    struct stream stream;
    struct source *saved;
};

static uint64_t supply_saved(struct source *source, const struct domain *domain)
{
    struct source *saved = ((struct random_strategy *)source)->saved;
    return source_ask(saved, domain);
}

static struct strategy *join(const struct strategy_setup *setup, void *common, struct rng rng)
{
    (void)common;
    struct random_strategy *self = shared_alloc(setup->shared, sizeof *self);
    self->rng = rng;
    self->stream = stream_create(setup->shared, setup->max_choices, &self->rng);
    self->strategy.source = (struct source){NULL, &self->stream, &self->stream};
    return &self->strategy;
}

static enum lineage start(struct strategy *strategy)
{
    strategy->source.supply = NULL;
    stream_load(&((struct random_strategy *)strategy)->stream, NULL, 0);
    return LINEAGE_FRESH;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    strategy->source.supply = supply_saved;
    ((struct random_strategy *)strategy)->saved = saved;
}

/* The corpus does not steer this strategy. It is kept for the user, and for a later session under
 * another strategy. */
static bool observe(struct strategy *strategy, const struct observation *run)
{
    (void)strategy;
    return observation_has_new_coverage(run);
}

const struct strategy_type strategy_random = {
    "random", "fresh random choices for each case", NULL, join, start, adopt, observe};
