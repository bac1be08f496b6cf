/* bediv-simple and bediv-structure: Algorithms 1 and 2 of Nguyen and Grunske, ICSE 2022.
 *
 * Structural and value choices read separate streams. A child mutates one of them, preferring the
 * one whose mutations have more often given a new valid trace. Only valid runs guide the search. */
#include "shm/hashset.h"
#include "strategy/strategy.h"
#include "strategy/zest/queue.h"

enum { STRUCTURE, VALUES, STREAMS };

struct common {
    const struct append_log *queue;
    const struct seen_coverage *seen_coverage;
    double epsilon;
    bool wants_new_shapes;
    struct hashset shapes; /* of the parents */
};

struct bedivfuzz {
    struct strategy strategy;
    struct rng rng;
    struct stream streams[STREAMS];
    struct source *saved;
    const struct common *common;
    struct turn turn;
    struct score {
        uint64_t attempts, rewards;
    } scores[STREAMS];    /* in this turn */
    struct score *staked; /* by the current case, if it is a child */
};

static uint64_t supply_saved(struct source *source, const struct domain *domain)
{
    struct bedivfuzz *self = (struct bedivfuzz *)source;
    return stream_copy(choice_is_structural(domain->kind) ? source->structure : source->values,
                       self->saved, domain);
}

static void *create_simple(const struct strategy_setup *setup)
{
    struct common *common = private_alloc(setup->shared, sizeof *common);
    common->queue = queue_create(setup->shared);
    common->seen_coverage = setup->seen_coverage;
    common->epsilon = setup->epsilon;
    return common;
}

static void *create_structure(const struct strategy_setup *setup)
{
    struct common *common = create_simple(setup);
    common->wants_new_shapes = true;
    common->shapes = hashset_create(setup->shared, QUEUE_MAX_PARENTS);
    return common;
}

static struct strategy *join(const struct strategy_setup *setup, void *common, struct rng rng)
{
    struct bedivfuzz *self = shared_alloc(setup->shared, sizeof *self);
    *self = (struct bedivfuzz){.rng = rng, .common = common};
    for (size_t i = 0; i < STREAMS; i++)
        self->streams[i] = stream_create(setup->shared, setup->max_choices, &self->rng);
    self->strategy.source =
        (struct source){NULL, &self->streams[STRUCTURE], &self->streams[VALUES]};
    return &self->strategy;
}

/* Algorithm 2. The rates are compared as cross products; an untried stream's rate is 0. */
static size_t pick_stream(struct bedivfuzz *self)
{
    if (!self->streams[STRUCTURE].size || !self->streams[VALUES].size)
        return self->streams[STRUCTURE].size ? STRUCTURE : VALUES;
    const struct score *scores = self->scores;
    uint64_t structure = scores[STRUCTURE].rewards * MAX(scores[VALUES].attempts, 1);
    uint64_t values = scores[VALUES].rewards * MAX(scores[STRUCTURE].attempts, 1);
    if (structure == values || rng_unit(&self->rng) < self->common->epsilon)
        return rng_below(&self->rng, STREAMS);
    return structure > values ? STRUCTURE : VALUES;
}

static enum lineage start(struct strategy *strategy)
{
    struct bedivfuzz *self = (struct bedivfuzz *)strategy;
    strategy->source.supply = NULL;
    if (!self->turn.children_left) {
        queue_next_turn(self->common->queue, &self->turn,
                        self->common->seen_coverage->covered_by_valid);
        memset(self->scores, 0, sizeof self->scores);
    }
    self->turn.children_left--;
    queue_load(self->turn.parent, self->streams, STREAMS);
    self->staked = NULL;
    if (!self->turn.parent)
        return LINEAGE_FRESH;
    size_t picked = pick_stream(self);
    queue_mutate(&self->streams[picked]);
    self->staked = &self->scores[picked];
    self->staked->attempts++;
    return picked == STRUCTURE ? LINEAGE_STRUCTURAL : LINEAGE_VALUE;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct bedivfuzz *self = (struct bedivfuzz *)strategy;
    strategy->source.supply = supply_saved;
    self->saved = saved;
    self->staked = NULL;
    queue_load(NULL, self->streams, STREAMS);
}

/* A case with no structural choices has no shape to repeat. */
static bool claim_shape(const struct common *common, const struct choices *choices)
{
    uint64_t shape = choices_shape(choices);
    return !shape || hashset_put(&common->shapes, shape, 0, 1);
}

/* Algorithm 1, lines 14 to 18. */
static bool observe(struct strategy *strategy, const struct observation *seen)
{
    struct bedivfuzz *self = (struct bedivfuzz *)strategy;
    const struct common *common = self->common;
    if (self->staked)
        self->staked->rewards += seen->new_valid_trace;
    if (!seen->novelty.valid_bucket)
        return false;
    if (common->wants_new_shapes && !claim_shape(common, &seen->choices)) {
        if (self->staked && seen->novelty.valid_branch)
            self->turn.parent->favoured = true;
        return false;
    }
    return queue_add(common->queue, self->streams, STREAMS, seen->branches,
                     seen->novelty.valid_branch);
}

const struct strategy_type strategy_bediv_simple = {
    "bediv-simple", "mutates structure or values, whichever gives more new valid traces",
    create_simple,  join,
    start,          adopt,
    observe};

const struct strategy_type strategy_bediv_structure = {
    "bediv-structure",
    "bediv-simple, keeping only cases of a new shape",
    create_structure,
    join,
    start,
    adopt,
    observe};
