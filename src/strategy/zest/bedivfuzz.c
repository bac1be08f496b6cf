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
    struct batch batch;
    struct score {
        uint64_t attempts, rewards;
    } scores[STREAMS];           /* in this batch */
    struct score *current_score; /* of the stream that this case mutates, or NULL */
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
    common->seen_coverage = setup->feedback.seen_coverage;
    common->epsilon = setup->epsilon;
    return common;
}

static void *create_structure(const struct strategy_setup *setup)
{
    struct common *common = create_simple(setup);
    common->wants_new_shapes = true;
    common->shapes = hashset_create(setup->shared, STORE_SHAPES, STORE_MAX_CASES);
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
    if (!self->batch.children_left) {
        queue_next_batch(self->common->queue, &self->batch,
                         self->common->seen_coverage->covered_by_valid);
        memset(self->scores, 0, sizeof self->scores);
    }
    self->batch.children_left--;
    queue_load(self->batch.parent, self->streams, STREAMS);
    self->current_score = NULL;
    if (!self->batch.parent)
        return LINEAGE_FRESH;
    size_t picked = pick_stream(self);
    queue_mutate(&self->streams[picked]);
    self->current_score = &self->scores[picked];
    self->current_score->attempts++;
    return picked == STRUCTURE ? LINEAGE_STRUCTURAL : LINEAGE_VALUE;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct bedivfuzz *self = (struct bedivfuzz *)strategy;
    strategy->source.supply = supply_saved;
    self->saved = saved;
    self->current_score = NULL;
    queue_load(NULL, self->streams, STREAMS);
}

/* Records the case's shape, and returns whether it is new. A case with no structural choices has no
 * shape, and always passes. */
static bool add_shape(const struct common *common, const struct choices *choices)
{
    uint64_t shape = choices_shape(choices);
    return !shape || hashset_put(&common->shapes, shape, 0, 1);
}

/* Algorithm 1, lines 14 to 18. */
static bool observe(struct strategy *strategy, const struct observation *run)
{
    struct bedivfuzz *self = (struct bedivfuzz *)strategy;
    const struct common *common = self->common;
    if (self->current_score)
        self->current_score->rewards += run->new_valid_trace;
    if (run->valid && (run->novelty.event || run->novelty.maximum))
        return queue_add(common->queue, self->streams, STREAMS, run->branches, true);
    if (!run->novelty.coverage.valid_bucket)
        return false;
    if (common->wants_new_shapes && !add_shape(common, &run->choices)) {
        if (self->current_score && run->novelty.coverage.valid_branch)
            self->batch.parent->favoured = true;
        return false;
    }
    return queue_add(common->queue, self->streams, STREAMS, run->branches,
                     run->novelty.coverage.valid_branch);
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
