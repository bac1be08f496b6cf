/* hill: the default strategy. It climbs the gradient of the Hill numbers, and explores for new
 * coverage beside that. docs/hill.md describes it for users. This file ties the parts together:
 *
 *     scheduler, bandit         decide the goal, the kind of parent and the kind of mutation
 *     archive, champions        keep the parents for exploring
 *     eviction                  makes room among those
 *     pool, weights             keep and score the parents for climbing
 *     mutation, input_to_state  turn a decision into edits of a parent, which is a case_tree
 *     edit_replay               makes the child, by replaying the parent with those edits
 *     value_mutator             gives the new values
 *     span_inference, points    learn the structure that a generator does not declare
 *     havoc                     mutates a case that is only raw bytes, with byte_ranges and
 *                               auto_dictionary
 *
 * Cases come in batches, which have one goal and one parent. After each case the scheduler is told
 * its reward and its cost. Cost stands in for time, but is worked out from hit counts and choices,
 * so that a campaign can be repeated. Only the executor of a whole program may add measured time.
 */
#include "case/replay.h"
#include "strategy/hill/eviction.h"
#include "strategy/hill/input_to_state.h"
#include "strategy/hill/mutation.h"
#include "strategy/hill/pool.h"
#include "strategy/hill/scheduler.h"
#include "strategy/strategy.h"

#include <math.h>

/* The rewards for exploring, where a new branch earns 1. */
#define REWARD_FOR_BUCKET 0.03F
#define REWARD_FOR_CHAMPION 0.02F
#define REWARD_FOR_TRACE 0.001F /* at the mean cost; it scales with cost, to favour no size */

/* The reward for climbing is how far a child's score is above its parent's, in mean scores. */
#define REWARD_FOR_TIE 0.1F
#define MAX_CLIMB_REWARD 2.0F

#define POOL_DONOR_SHARE 0.15 /* how often a parent from a pool gets its donor from a pool */
#define SMOOTHING 64          /* the moving means are over about this many runs */

enum {
    /* The unit of cost is one hit. A counter with a high count has probably wrapped round, so it is
     * charged extra. */
    COST_OF_RUN = 2000,
    COST_OF_UNSPANNED_RUN = 500,
    COST_OF_CHOICE = 8,
    COST_OF_HAVOC_EDIT = 200,
    COST_OF_HIGH_COUNT = 500,
    RUNS_LOST_TO_FAILURE = 100,
    COST_BETWEEN_REFRESHES = 400, /* at first, for each covered branch and worker */
    REFRESHES_PER_AGE = 400,
    MAX_AGE = 4,
    UNSPANNED_PER_BATCH = 16,
    CMP_LOG_STACK_SIZES = 5,
    PICKS_PER_FAILURE = 16, /* a parent whose children fail more often than this is skipped */
};

/* An unspanned case is made as `random` makes it, which is faster because no spans are recorded. If
 * it has new coverage, it is run once more to record them, as a parent needs them. */
struct span_replay {
    bool is_due, is_running;
    struct replay replay;
    struct choice choices[];
};

/* Each process has a copy, so that the supervisor follows no pointer that a subject could write. */
struct common {
    struct weights *weights;
    struct archive archive;
    struct origins *origins;
    struct hill *workers[MAX_JOBS];
    size_t worker_count;
};

struct hill {
    struct strategy strategy;
    struct rng rng;
    struct edit_replay *replay;
    struct input_to_state *i2s;
    struct case_tree *logged; /* the case whose comparisons were logged last */
    struct span_replay *span_replay;
    struct scheduler scheduler;
    struct weights *weights;
    struct archive *archive;
    struct pool pools[SCOPE_COUNT];
    float staleness; /* the cost of this worker's new traces since it refreshed the weights */
    float mean_cost, mean_score;

    struct batch {
        struct case_tree *parent;
        struct pool *pool; /* if the parent is a member of one */
        size_t member;
        enum parent_source source;
        size_t children_left;
        const struct case_tree *donor; /* for raw bytes, once one is picked */
    } batch;
    bool is_running; /* a case that the scheduler chose has started, and is not yet observed */

    struct havoc havoc;
    struct points points;
};

static uint64_t supply(struct source *source, const struct domain *domain)
{
    return edit_replay_answer(((struct hill *)source)->replay, source->owner, domain);
}

/* Replays the parent, and then applies havoc to its bytes. */
static uint64_t supply_raw(struct source *source, const struct domain *domain)
{
    struct hill *self = (struct hill *)source;
    uint64_t answer = supply(source, domain);
    if (domain->kind != CHOICE_BYTES)
        return answer;
    self->havoc.words = source->owner->words;
    answer = havoc_apply(&self->havoc, domain, self->batch.parent ? answer : 0);
    self->replay->focus = self->havoc.focus;
    return answer;
}

static void *create(const struct strategy_setup *setup)
{
    struct common *common = private_alloc(setup->shared, sizeof *common);
    common->weights = shared_alloc(setup->shared, sizeof *common->weights);
    common->origins = shared_alloc(setup->shared, sizeof *common->origins);
    weights_init(common->weights, setup->shared, setup->counts, setup->peer_abundance);
    archive_init(&common->archive, setup->shared);
    return common;
}

static struct strategy *join(const struct strategy_setup *setup, void *created, struct rng rng)
{
    struct common *common = created;
    struct hill *self = shared_alloc(setup->shared, sizeof *self);
    common->workers[common->worker_count++] = self;
    self->weights = common->weights;
    self->archive = &common->archive;
    self->points.origins = common->origins;
    self->rng = rng;
    self->replay = edit_replay_create(setup->shared, setup->max_choices, &self->rng, &self->points);
    self->strategy.source.structure = self->strategy.source.values = &self->replay->values.stream;
    self->strategy.source.copier = &self->replay->copier;
    self->span_replay = private_alloc(
        setup->shared, sizeof *self->span_replay + setup->max_choices * sizeof(struct choice));
    self->i2s = input_to_state_create(setup->shared);
    self->logged = private_alloc(setup->shared, case_tree_size_limit(setup->max_choices));
    self->mean_cost = COST_OF_RUN;
    self->havoc.rng = &self->rng;
    self->havoc.custom = setup->mutator;
    scheduler_init(&self->scheduler, setup->mutator, &self->rng);
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++)
        pool_init(&self->pools[scope], setup->shared, scope);
    return &self->strategy;
}

/* ---- Starting a case ---- */

static void pick_from_pool(struct hill *self, size_t scope)
{
    struct pool *pool = &self->pools[self->pools[scope].count ? scope : SCOPE_ALL];
    if (!pool->count)
        return;
    self->batch.member = pool_pick(pool, self->weights, &self->rng);
    self->batch.parent = pool_get(pool, self->batch.member);
    self->batch.pool = pool;
}

/* If the harness has a custom mutator, all inputs must come from it, as the harness may rely on
 * their form. */
static bool has_custom_mutator(const struct hill *self)
{
    return havoc_allows(self->havoc.custom, HAVOC_CUSTOM);
}

static void start_batch(struct hill *self)
{
    struct batch *batch = &self->batch;
    enum parent_source source =
        scheduler_start_batch(&self->scheduler, self->pools[SCOPE_VALID].count);
    if (UNLIKELY(has_custom_mutator(self)) && source >= PARENT_NONE)
        source = PARENT_ANY;
    size_t scope = source == PARENT_VALID ? SCOPE_VALID : SCOPE_ALL;
    *batch = (struct batch){0};
    if (self->scheduler.goal == GOAL_CLIMB)
        pick_from_pool(self, scope);
    else if (source == PARENT_INPUT_TO_STATE)
        batch->parent = archive_pick_for_cmp_log(self->archive, &self->rng);
    else if (source == PARENT_NEWEST)
        batch->parent = archive_pick_newest(self->archive, &self->rng);
    else if (source < PARENT_NONE)
        batch->parent = archive_pick_rare(self->archive, scope, &self->rng);
    if (batch->parent && batch->parent->failures > batch->parent->picks++ / PICKS_PER_FAILURE)
        *batch = (struct batch){0};
    /* A batch that has found no parent makes fresh cases. */
    batch->source = batch->parent || source == PARENT_NONE_UNSPANNED ? source : PARENT_NONE;
    batch->children_left = batch->source == PARENT_INPUT_TO_STATE ? 1
                           : source == PARENT_NONE_UNSPANNED
                               ? UNSPANNED_PER_BATCH
                               : scheduler_batch_size(&self->scheduler, self->mean_cost);
    self->i2s->count = self->i2s->next = 0;
    edit_replay_change_parent(self->replay);
}

static const struct case_tree *pick_donor(struct hill *self)
{
    size_t scope = self->batch.parent->is_valid ? SCOPE_VALID : rng_below(&self->rng, SCOPE_COUNT);
    const struct pool *pool = &self->pools[scope];
    if (self->batch.pool && pool->count && rng_unit(&self->rng) < POOL_DONOR_SHARE)
        return pool_get(pool, rng_below(&self->rng, (uint32_t)pool->count));
    return archive_pick_rare(self->archive, scope, &self->rng);
}

static enum lineage mutate_raw(struct hill *self)
{
    struct havoc *havoc = &self->havoc;
    const struct case_tree *parent = self->batch.parent;
    havoc->kind = scheduler_decide(&self->scheduler, DECIDE_HAVOC);
    havoc->grain = scheduler_decide(&self->scheduler, DECIDE_GRAIN);
    havoc->count = 1U << scheduler_decide(&self->scheduler, DECIDE_STACK_SIZE);
    /* More edits would leave nothing of the parent. */
    if (!has_custom_mutator(self))
        havoc->count = MIN(havoc->count, 1 + (unsigned)case_tree_raw_bytes(parent).size / 2);
    havoc->is_local = scheduler_decide(&self->scheduler, DECIDE_LOCALITY);
    havoc->focus = parent ? parent->focus : 0;
    if (parent && !self->batch.donor)
        self->batch.donor = pick_donor(self);
    havoc->donor = case_tree_raw_bytes(self->batch.donor);
    self->strategy.source.supply = supply_raw;
    return LINEAGE_VALUE;
}

static enum lineage mutate(struct hill *self)
{
    enum mutation mutation = scheduler_decide(&self->scheduler, DECIDE_MUTATION);
    unsigned stack_size = 1U << scheduler_decide(&self->scheduler, DECIDE_STACK_SIZE);
    bool is_local = scheduler_decide(&self->scheduler, DECIDE_LOCALITY);
    struct edit_replay *replay = self->replay;
    mutation = mutation_apply(replay, mutation, stack_size, is_local);
    if (mutation == MUTATE_SPLICE || mutation == MUTATE_INSERT_SPLICE)
        while (replay->donor_count < MIN(replay->edit_count, MAX_DONORS))
            replay->donors[replay->donor_count++] = pick_donor(self);
    return mutation <= MUTATE_ECHO ? LINEAGE_VALUE : LINEAGE_STRUCTURAL;
}

/* The last case was never observed, so it failed or was cut short, and that cost a new worker. The
 * parent's other children may well do the same, so the batch ends. */
static void penalise_failure(struct hill *self)
{
    scheduler_reward(&self->scheduler, 0, RUNS_LOST_TO_FAILURE * self->mean_cost, false);
    self->batch.children_left = 0;
    if (self->batch.parent)
        self->batch.parent->failures++;
}

/* The first run of the batch logs its comparisons, and each later one tries a substitution. A
 * parent that has been logged before often gets some new values first, as its own (zeros, say) may
 * be too common to show which choice an operand came from. */
static void start_input_to_state(struct hill *self)
{
    if (self->i2s->next < self->i2s->count) {
        input_to_state_apply_next(self->i2s, self->replay);
        return;
    }
    self->strategy.wants_cmp_log = self->replay->wants_limits = true;
    if (self->batch.parent->cmp_log_runs++ && !has_custom_mutator(self) && rng_below(&self->rng, 2))
        mutation_apply(self->replay, MUTATE_VALUE, 1U << rng_below(&self->rng, CMP_LOG_STACK_SIZES),
                       false);
}

static void choose_source(struct strategy *strategy, bool is_unspanned)
{
    strategy->source.supply = is_unspanned ? NULL : supply;
    strategy->source.wants_spans = !is_unspanned;
    strategy->wants_cmp_log = false;
}

static void replay_saved(struct hill *self, struct source *saved)
{
    choose_source(&self->strategy, false);
    edit_replay_start(self->replay, NULL);
    self->replay->saved = saved;
    self->batch = (struct batch){0};
    self->is_running = false;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct hill *self = (struct hill *)strategy;
    self->scheduler.warm_up_batches = 0;
    self->span_replay->is_running = false; /* it may have failed in a worker that survived */
    replay_saved(self, saved);
}

static enum lineage start(struct strategy *strategy)
{
    struct hill *self = (struct hill *)strategy;
    struct edit_replay *replay = self->replay;
    if (UNLIKELY(self->is_running))
        penalise_failure(self);
    self->span_replay->is_running = self->span_replay->is_due;
    if (UNLIKELY(self->span_replay->is_due)) {
        self->span_replay->is_due = false;
        replay_saved(self, &self->span_replay->replay.source);
        return LINEAGE_FRESH;
    }
    if (!self->batch.children_left)
        start_batch(self);
    self->batch.children_left--;
    self->is_running = true;
    bool is_unspanned = self->batch.source == PARENT_NONE_UNSPANNED;
    choose_source(strategy, is_unspanned);
    if (is_unspanned) {
        stream_load(&replay->values.stream, NULL, 0);
        return LINEAGE_FRESH;
    }
    edit_replay_start(replay, self->batch.parent);
    if (self->batch.source == PARENT_INPUT_TO_STATE) {
        start_input_to_state(self);
        return LINEAGE_VALUE;
    }
    if (self->batch.parent ? case_tree_is_raw(self->batch.parent) : has_custom_mutator(self))
        return mutate_raw(self);
    replay->values.bias = scheduler_decide_bias(&self->scheduler);
    return self->batch.parent ? mutate(self) : LINEAGE_FRESH;
}

/* ---- Observing it ---- */

static float cost_of(const struct observation *run, bool is_unspanned)
{
    struct hit_totals totals = run->trace ? trace_totals(run->trace) : (struct hit_totals){0};
    /* hits_outside was rounded down to a power of two, so it is scaled up a little. */
    uint64_t fixed =
        (is_unspanned ? COST_OF_UNSPANNED_RUN : COST_OF_RUN) + run->hits_outside * 5 / 4;
    return (float)(int64_t)(fixed + COST_OF_CHOICE * choices_cost(&run->choices) + totals.hits +
                            (uint64_t)COST_OF_HIGH_COUNT * totals.high_counts);
}

static void fill(struct hill *self, struct case_tree *tree, const struct observation *run,
                 float cost)
{
    case_tree_fill(tree, &run->choices, run->spans, self->replay->choice_points, &self->points);
    tree->focus = self->replay->focus;
    tree->cost = cost;
    tree->is_valid = run->valid;
}

static void replace_parent(struct hill *self, struct case_tree *parent)
{
    self->batch.parent = parent;
    edit_replay_change_parent(self->replay);
}

static void add_to_archive(struct hill *self, const struct observation *run, float cost,
                           bool has_new_coverage)
{
    size_t size = case_tree_size(&run->choices, run->spans);
    struct case_tree *tree = archive_reserve(self->archive, size);
    if (!tree)
        return;
    fill(self, tree, run, cost);
    archive_publish(self->archive, tree, size, run->trace, has_new_coverage);
}

static float climb_reward(struct hill *self, float score)
{
    float before = self->batch.pool->members[self->batch.member].score;
    if (!isfinite(before))
        return 0;
    self->mean_score += (fabsf(before) - self->mean_score) / SMOOTHING;
    float reward = (score - before) / (self->mean_score + 1e-9F) + REWARD_FOR_TIE;
    return MIN(MAX(reward, 0), MAX_CLIMB_REWARD);
}

/* Puts the case into the pool if it scores well enough. Returns its reward for climbing, which is 0
 * unless its parent is of this pool. */
static float offer_to_pool(struct hill *self, struct pool *pool, const struct observation *run,
                           float gain, float cost)
{
    float score = pool_score(gain, cost);
    size_t parent = self->batch.pool == pool ? self->batch.member : POOL_SIZE;
    float reward = parent < POOL_SIZE ? climb_reward(self, score) : 0;
    size_t place = pool_find_place(pool, score, parent, &self->rng);
    struct case_tree *tree =
        place < POOL_SIZE
            ? pool_reserve(pool, place, case_tree_size(&run->choices, run->spans), run->trace)
            : NULL;
    if (tree) {
        if (place == parent)
            replace_parent(self, tree);
        self->batch.donor = NULL; /* it may have been in that place */
        fill(self, tree, run, cost);
        pool_publish(pool, place, score, self->weights);
    }
    return reward;
}

/* A refresh reads each worker's count of each branch, so it waits until the runs have cost far more
 * than that. The counts change more slowly as a campaign ages, and then it waits longer. */
static void refresh_if_stale(struct hill *self, float cost)
{
    self->staleness += cost;
    size_t counts =
        champions_count(&self->archive->champions[SCOPE_ALL]) * self->weights->counts->tally_count;
    size_t age = MIN(1 + self->weights->refreshes / REFRESHES_PER_AGE, MAX_AGE);
    if (self->staleness < (float)(COST_BETWEEN_REFRESHES * age * counts))
        return;
    self->staleness = 0;
    weights_refresh(self->weights, self->archive->champions);
    if (self->pools[SCOPE_VALID].count)
        scheduler_adjust(&self->scheduler, self->weights->unevenness);
}

/* Offers a case with a new trace to the archive and the pools, and adds what it earns by climbing
 * to `reward`. Returns whether it is a new champion. */
static bool consider_as_parent(struct hill *self, const struct observation *run, float cost,
                               bool has_new_coverage, float *reward)
{
    /* No valid champion is cheaper than the champion of all runs, so one scope tells. */
    const struct champions *champions =
        &self->archive->champions[run->valid ? SCOPE_VALID : SCOPE_ALL];
    bool is_champion = champions_would_improve(champions, run->trace, cost);
    if (has_new_coverage || is_champion)
        add_to_archive(self, run, cost, has_new_coverage);
    float gains[SCOPE_COUNT];
    weights_gains(self->weights, run->trace->hits, run->trace->stable, run->valid, gains);
    for (size_t scope = 0; scope <= run->valid; scope++)
        *reward += offer_to_pool(self, &self->pools[scope], run, gains[scope], cost);
    refresh_if_stale(self, cost);
    return is_champion;
}

/* Makes the logged case the parent, with one child for each substitution. Returns the cost of the
 * logging and the search. */
static float find_substitutions(struct hill *self, const struct observation *run)
{
    fill(self, self->logged, run, 0);
    replace_parent(self, self->logged);
    size_t cost = run->cmp_log->cost + input_to_state_find(self->i2s, run->cmp_log, self->logged,
                                                           self->replay->limits, &self->rng);
    if (case_tree_is_raw(self->logged))
        auto_dictionary_add_operands(&self->havoc.auto_dictionary, run->cmp_log,
                                     case_tree_raw_bytes(self->logged), &self->rng);
    self->batch.children_left = has_custom_mutator(self) ? 0 : self->i2s->count;
    return (float)cost;
}

static bool observe(struct strategy *strategy, const struct observation *run)
{
    struct hill *self = (struct hill *)strategy;
    struct span_replay *span_replay = self->span_replay;
    const struct novelty *novelty = &run->novelty;
    bool has_new_coverage = novelty->bucket || novelty->valid_bucket;
    bool is_unspanned = self->batch.source == PARENT_NONE_UNSPANNED;
    float cost = cost_of(run, is_unspanned);
    float rewards[GOAL_COUNT] = {
        [GOAL_EXPLORE] = (float)(novelty->branch + novelty->valid_branch) +
                         REWARD_FOR_BUCKET * (float)(novelty->bucket + novelty->valid_bucket)};
    self->mean_cost += (cost - self->mean_cost) / SMOOTHING;
    if (UNLIKELY(novelty->branch) && strategy->source.supply == supply_raw)
        auto_dictionary_add_useful(&self->havoc.auto_dictionary, self->havoc.word, &self->rng);
    if (UNLIKELY(has_new_coverage) && is_unspanned) {
        span_replay->replay = replay_of(choices_copy(&run->choices, span_replay->choices));
        span_replay->is_due = true;
    }
    /* A span replay finds nothing new, as the unspanned run of the same case was there first. */
    bool is_novel = has_new_coverage || span_replay->is_running;
    span_replay->is_running = false;
    bool is_candidate =
        !is_unspanned && run->trace && (is_novel || run->new_trace || run->new_valid_trace);
    bool is_champion =
        is_candidate && consider_as_parent(self, run, cost, is_novel, &rewards[GOAL_CLIMB]);
    /* Every trace through a vacant branch may be known already, so any case will do there. */
    if (UNLIKELY(self->archive->state->fills_vacancies) && !is_unspanned && run->trace &&
        archive_has_vacancy_for(self->archive, run->trace, run->valid))
        add_to_archive(self, run, cost, false);
    if (is_candidate || run->new_trace)
        rewards[GOAL_EXPLORE] +=
            REWARD_FOR_TRACE * cost / self->mean_cost + (is_champion ? REWARD_FOR_CHAMPION : 0);
    if (UNLIKELY(run->cmp_log))
        cost += find_substitutions(self, run);
    if (strategy->source.supply == supply_raw)
        cost += (float)(COST_OF_HAVOC_EDIT * self->havoc.count);
    if (self->is_running)
        scheduler_reward(&self->scheduler, rewards[self->scheduler.goal], cost, run->new_trace);
    self->is_running = false;
    return has_new_coverage;
}

/* The parents have moved, so each worker's batch ends. */
static void reclaim(void *created)
{
    const struct common *common = created;
    if (!append_log_is_full(&common->archive.cases))
        return;
    eviction_run(&common->archive);
    for (size_t i = 0; i < common->worker_count; i++) {
        common->workers[i]->batch.parent = NULL;
        common->workers[i]->batch.children_left = 0;
    }
}

const struct strategy_type strategy_hill = {
    "hill",  "climbs diversity and explores, by mutating spans and following comparisons",
    create,  join,
    start,   adopt,
    observe, .reclaim = reclaim};
