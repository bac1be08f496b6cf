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
#include "strategy/hill/ablation.h"
#include "strategy/hill/eviction.h"
#include "strategy/hill/mutation.h"
#include "strategy/hill/pool.h"
#include "strategy/hill/scheduler.h"
#include "strategy/hill/stages/operands.h"
#include "strategy/hill/stages/repairer.h"
#include "strategy/hill/stages/stage.h"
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
    COST_OF_LOGGED_PAIR = 30,
    PICKS_PER_BATCH = 8,
    PICKS_PER_FAILURE = 16, /* a parent whose children fail more often than this is skipped */
};

/* An unspanned case is made as `random` makes it, which is faster because no spans are recorded. If
 * it has new coverage, it is run once more to record them, as a parent needs them. */
struct span_replay {
    bool is_due, is_running;
    struct replay replay;
    struct novelty novelty; /* of the unspanned run */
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
    struct stage_context context;
    struct stage *stages[PARENT_SOURCE_COUNT];
    struct cmp_watch watch; /* a stage's site, and those of the checksums */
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
        struct stage *stage;
        bool repairs, is_repair_due;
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
    answer = havoc_apply(&self->havoc, domain, self->replay->parent ? answer : 0);
    self->replay->focus = self->havoc.focus;
    return answer;
}

static void *create(const struct strategy_setup *setup)
{
    struct common *common = private_alloc(setup->shared, sizeof *common);
    common->weights = shared_alloc(setup->shared, sizeof *common->weights);
    common->origins = shared_alloc(setup->shared, sizeof *common->origins);
    weights_init(common->weights, setup->shared, setup->counts, setup->peer_abundance);
    archive_init(&common->archive, setup->shared, setup->feedback.objectives);
    return common;
}

static void create_stages(struct hill *self, const struct strategy_setup *setup)
{
    struct shared *shared = setup->shared;
    size_t most = setup->max_choices;
    struct child child = {self->replay, &self->havoc, .room_size = 2 * (most + FLAT_MAX_BYTES)};
    child.room = private_alloc(shared, child.room_size);
    self->context =
        (struct stage_context){&self->rng, self->archive, child, repairer_create(shared, most)};
    uint8_t *tried = shared_alloc(shared, OPERANDS_REMEMBERED);
    self->stages[PARENT_INPUT_TO_STATE] = input_to_state_create(shared, most, tried, false);
    self->stages[PARENT_DISTANCE] = local_search_create(shared, most, OBJECTIVE_DISTANCE);
    self->stages[PARENT_DEPTH] = local_search_create(shared, most, OBJECTIVE_DEPTH);
    self->stages[PARENT_MAXIMUM] = local_search_create(shared, most, OBJECTIVE_MAXIMUM);
    self->stages[PARENT_ALLOCATIONS] = allocation_failures_create(shared);
    if (setup->mutator && setup->mutator->mutate)
        return;
    self->stages[PARENT_COLOURISED] = input_to_state_create(shared, most, tried, true);
    self->stages[PARENT_TRIMMING] = trimming_create(shared, most);
    self->stages[PARENT_FIELDS] = field_learning_create(shared);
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
    create_stages(self, setup);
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

/* Returns whether the source has anything to offer. One that always has may still find no parent.
 */
static bool pick_parent(struct hill *self, enum parent_source source)
{
    struct batch *batch = &self->batch;
    size_t scope = source == PARENT_VALID ? SCOPE_VALID : SCOPE_ALL;
    *batch = (struct batch){.stage = self->stages[source]};
    if (self->scheduler.goal == GOAL_CLIMB)
        pick_from_pool(self, scope);
    else if (source <= PARENT_VALID)
        batch->parent = archive_pick_rare(self->archive, scope, &self->rng);
    else if (source == PARENT_NEWEST)
        batch->parent = archive_pick_newest(self->archive, &self->rng);
    else if (source == PARENT_EVENT)
        batch->parent = archive_pick_holder(self->archive, OBJECTIVE_EVENT, &self->rng,
                                            &(const struct objective *){0});
    else if (batch->stage)
        batch->parent = batch->stage->begin(batch->stage, &self->context);
    if (source >= PARENT_NONE)
        return !havoc_is_custom(&self->havoc);
    return batch->parent || source <= PARENT_NEWEST;
}

static void start_batch(struct hill *self)
{
    struct batch *batch = &self->batch;
    enum parent_source source =
        scheduler_start_batch(&self->scheduler, self->pools[SCOPE_VALID].count);
    for (int picks = 1; !pick_parent(self, source); picks++)
        source = picks < PICKS_PER_BATCH ? scheduler_pick_again(&self->scheduler) : PARENT_ANY;
    if (batch->parent && batch->parent->failures > batch->parent->picks++ / PICKS_PER_FAILURE)
        batch->parent = NULL;
    /* A batch that has found no parent makes fresh cases. */
    if (!batch->parent)
        *batch = (struct batch){0};
    batch->source = batch->parent || source == PARENT_NONE_UNSPANNED ? source : PARENT_NONE;
    batch->children_left = batch->stage ? SIZE_MAX
                           : source == PARENT_NONE_UNSPANNED
                               ? UNSPANNED_PER_BATCH
                               : scheduler_batch_size(&self->scheduler, self->mean_cost);
    batch->repairs = UNLIKELY(self->context.repairer->known->watch.count) && batch->parent &&
                     (batch->stage || scheduler_decide(&self->scheduler, DECIDE_REPAIR));
    self->context.repairer->count = 0;
    self->context.watch = NULL;
    self->context.allocation_list = NULL;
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
    const struct case_tree *parent = self->replay->parent;
    havoc->kind = scheduler_decide(&self->scheduler, DECIDE_HAVOC);
    havoc->grain = scheduler_decide(&self->scheduler, DECIDE_GRAIN);
    havoc->count = 1U << scheduler_decide(&self->scheduler, DECIDE_STACK_SIZE);
    /* More edits would leave nothing of the parent. */
    if (!havoc_is_custom(&self->havoc))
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

static void choose_source(struct strategy *strategy, bool is_unspanned)
{
    strategy->source.supply = is_unspanned ? NULL : supply;
    strategy->source.wants_spans = !is_unspanned;
    strategy->cmp_watch = NULL;
    strategy->source.allocation_list = NULL;
}

static void replay_saved(struct hill *self, struct source *saved)
{
    choose_source(&self->strategy, false);
    child_start(&self->context.child, NULL);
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

/* A planned child's draws are described, and its comparisons logged as far as they are needed. */
static void start_planned(struct hill *self)
{
    const struct cmp_watch *wanted = self->context.watch;
    const struct case_tree *parent = self->replay->parent;
    self->replay->wants_limits = true;
    self->strategy.cmp_watch = wanted;
    self->strategy.source.allocation_list = self->context.allocation_list;
    if (self->batch.repairs && (!wanted || wanted->count)) {
        self->watch = self->context.repairer->known->watch;
        if (wanted)
            cmp_watch_add(&self->watch, wanted->sites[0]);
        self->strategy.cmp_watch = self->watch.count ? &self->watch : NULL;
    }
    if (case_tree_is_raw(parent) && !self->replay->edit_count) {
        self->havoc.kind = HAVOC_ERASE;
        self->havoc.focus = parent->focus;
        self->strategy.source.supply = supply_raw;
    }
}

/* Starts the next child of a batch, or of the next batch if that one is over. */
static enum step start_child(struct hill *self)
{
    struct batch *batch = &self->batch;
    for (;; batch->children_left = 0) {
        /* A new worker has lost the private state of the last one's batch. */
        if (!batch->children_left || UNLIKELY(!self->replay->parent_id))
            start_batch(self);
        if (UNLIKELY(batch->is_repair_due)) {
            repairer_start(self->context.repairer, &self->context.child);
            return STEP_EDITED;
        }
        batch->children_left--;
        if (LIKELY(!batch->stage)) {
            if (batch->source != PARENT_NONE_UNSPANNED)
                child_start(&self->context.child, batch->parent);
            return STEP_MUTATE;
        }
        self->context.watch = NULL;
        enum step step = batch->stage->next(batch->stage, &self->context);
        if (step != STEP_DONE)
            return step;
    }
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
    self->is_running = true;
    enum step step = start_child(self);
    bool is_unspanned = self->batch.source == PARENT_NONE_UNSPANNED;
    choose_source(strategy, is_unspanned);
    if (is_unspanned) {
        stream_load(&replay->values.stream, NULL, 0);
        return LINEAGE_FRESH;
    }
    if (UNLIKELY(self->batch.stage || self->batch.repairs))
        start_planned(self);
    if (UNLIKELY(step == STEP_EDITED))
        return LINEAGE_VALUE;
    if (UNLIKELY(replay->failing_allocation) && rng_below(&self->rng, 2))
        replay->failing_allocation = 0;
    if (replay->parent ? case_tree_is_raw(replay->parent) : havoc_is_custom(&self->havoc))
        return mutate_raw(self);
    replay->values.bias = scheduler_decide_bias(&self->scheduler);
    return replay->parent ? mutate(self) : LINEAGE_FRESH;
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

static void replace_parent(struct hill *self, struct case_tree *parent)
{
    self->batch.parent = parent;
    edit_replay_change_parent(self->replay);
}

/* A raw case keeps the list of its features, so that it can be trimmed. */
static void add_to_archive(struct hill *self, const struct observation *run, float cost,
                           bool is_novel)
{
    struct features features = run->novelty.features;
    bool may_trim = features.count && !feature_is_objective(features.hits[features.count - 1]) &&
                    choices_are_raw(run->choices.items, run->choices.count);
    size_t list_size = may_trim ? features.count * sizeof *features.hits : 0;
    size_t size = case_tree_size(&run->choices, run->spans) + list_size;
    struct case_tree *tree = archive_reserve(self->archive, size);
    if (!tree)
        return;
    child_fill(&self->context.child, run, cost, tree);
    tree->is_adopted = self->replay->saved && !is_novel;
    if (may_trim) {
        memcpy(case_tree_features(tree), features.hits, list_size);
        tree->feature_count = features.count;
    }
    features.count += run->novelty.comparisons;
    archive_publish(self->archive, tree, size, run->trace, features, is_novel);
    if (!self->scheduler.batches)
        self->archive->state->seed_count = self->archive->state->novel_count;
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
        child_fill(&self->context.child, run, cost, tree);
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

/* No valid champion is cheaper than the champion of all runs, so one scope tells. */
static bool is_new_champion(const struct hill *self, const struct observation *run, float cost)
{
    return champions_would_improve(&self->archive->champions[run->valid ? SCOPE_VALID : SCOPE_ALL],
                                   run->trace, cost);
}

/* Returns what the case earns by climbing. */
static float offer_to_pools(struct hill *self, const struct observation *run, float cost)
{
    float gains[SCOPE_COUNT];
    float reward = 0;
    weights_gains(self->weights, run->trace->hits, run->trace->stable, run->valid, gains);
    for (size_t scope = 0; scope <= run->valid; scope++)
        reward += offer_to_pool(self, &self->pools[scope], run, gains[scope], cost);
    refresh_if_stale(self, cost);
    return reward;
}

/* A stage sees a child only once its checksums are right. */
static void observe_planned(struct hill *self, const struct observation *run)
{
    struct batch *batch = &self->batch;
    struct stage_context *context = &self->context;
    const struct cmp_log *log = run->cmp_log;
    if (log)
        context->cost += (float)(log->cost + COST_OF_LOGGED_PAIR * cmp_log_number_count(log));
    batch->children_left -= batch->is_repair_due;
    batch->is_repair_due =
        batch->repairs && log && repairer_take(context->repairer, &context->child, run);
    batch->children_left += batch->is_repair_due;
    if (batch->stage && !batch->is_repair_due)
        batch->stage->take(batch->stage, context, run);
    if (!run->novelty.features.count)
        self->strategy.features = context->features;
}

/* Whether a case is a parent, though it is neither novel nor a champion. Every trace through a
 * vacant branch may be known already, so any case will do there. */
static inline bool is_worth_archiving(const struct hill *self, const struct observation *run)
{
    return UNLIKELY(run->novelty.comparisons || run->novelty.maximum ||
                    self->strategy.features.count || self->replay->saved) ||
           (UNLIKELY(self->archive->state->fills_vacancies) &&
            archive_has_vacancy_for(self->archive, run->trace, run->valid));
}

static bool observe(struct strategy *strategy, const struct observation *run)
{
    struct hill *self = (struct hill *)strategy;
    struct span_replay *span_replay = self->span_replay;
    const struct new_coverage *coverage = &run->novelty.coverage;
    bool has_new_coverage = coverage->bucket || coverage->valid_bucket || run->novelty.event;
    bool is_unspanned = self->batch.source == PARENT_NONE_UNSPANNED;
    float cost = cost_of(run, is_unspanned);
    float rewards[GOAL_COUNT] = {
        [GOAL_EXPLORE] = (float)(coverage->branch + coverage->valid_branch + run->novelty.event) +
                         REWARD_FOR_BUCKET * (float)(coverage->bucket + coverage->valid_bucket)};
    self->mean_cost += (cost - self->mean_cost) / SMOOTHING;
    if (UNLIKELY(coverage->branch) && strategy->source.supply == supply_raw)
        auto_dictionary_add_useful(&self->havoc.auto_dictionary, self->havoc.word, &self->rng);
    if (UNLIKELY(run->novelty.features.count) && is_unspanned) {
        span_replay->replay = replay_of(choices_copy(&run->choices, span_replay->choices));
        span_replay->novelty = run->novelty;
        span_replay->is_due = true;
    }
    if (is_unspanned && !self->scheduler.is_raw &&
        choices_are_raw(run->choices.items, run->choices.count))
        scheduler_expect_raw(&self->scheduler);
    if (UNLIKELY(self->batch.stage || self->batch.repairs))
        observe_planned(self, run);
    /* A span replay finds nothing new, as the unspanned run of the same case was there first. */
    bool is_novel = has_new_coverage || span_replay->is_running || self->context.is_novel;
    struct observation replayed;
    const struct observation *archived = run;
    if (UNLIKELY(span_replay->is_running) && !run->novelty.features.count) {
        replayed = *run;
        replayed.novelty = span_replay->novelty;
        archived = &replayed;
    }
    span_replay->is_running = false;
    bool is_parent = !is_unspanned && run->trace;
    /* A failed allocation cuts a run short, which makes its input no cheaper. */
    float own_cost = UNLIKELY(self->replay->failing_allocation) && self->batch.parent
                         ? MAX(cost, self->batch.parent->cost)
                         : cost;
    bool is_candidate = is_parent && (is_novel || run->new_trace || run->new_valid_trace);
    bool is_champion = is_candidate && is_new_champion(self, run, own_cost);
    if (is_parent && (is_novel || is_champion || is_worth_archiving(self, run)))
        add_to_archive(self, archived, own_cost, is_novel);
    if (is_candidate)
        rewards[GOAL_CLIMB] = offer_to_pools(self, run, cost);
    if (is_candidate || run->new_trace)
        rewards[GOAL_EXPLORE] +=
            REWARD_FOR_TRACE * cost / self->mean_cost + (is_champion ? REWARD_FOR_CHAMPION : 0);
    if (strategy->source.supply == supply_raw)
        cost += (float)(COST_OF_HAVOC_EDIT * self->havoc.count);
    if (TUNE(debug, 0) && self->is_running) {
        static double runs[40], costs[40], branches[40], total;
        int i = self->scheduler.goal == GOAL_EXPLORE ? (int)self->batch.source
                                                     : 13 + (int)self->scheduler.goal;
        runs[i]++;
        costs[i] += cost + self->context.cost;
        total += cost + self->context.cost;
        branches[i] += coverage->branch;
        runs[25] += self->batch.is_repair_due;
        runs[26] += self->havoc.fields.count > 0;
        runs[17] += (double)self->havoc.fields.count;
        runs[18] += (double)run->choices.byte_count;
        if ((long)++runs[20] % TUNE(debug, 0) == 0) {
            static const char *names[] = {
                "any", "valid", "newest", "event", "i2s",   "colour",    "dist",  "depth",
                "max", "trim",  "fields", "alloc", "fresh", "unspanned", "climb", "seek"};
            FILE *f = fopen("/tmp/dbg.txt", "a");
            fprintf(
                f, "%.0f runs; repairs %.0f sums %zu fielded %.0f (%.1f) size %.0f objectives %zu:",
                runs[20], runs[25], self->context.repairer->known->watch.count, runs[26],
                runs[17] / (runs[26] + 1), runs[18] / runs[20],
                objectives_count(self->archive->objectives));
            for (int k = 0; k < 16; k++)
                if (runs[k] > 0)
                    fprintf(f, " %s %.0f/%.1f%%/%.0f", names[k], runs[k], 100 * costs[k] / total,
                            branches[k]);
            fprintf(f, "\n");
            fclose(f);
        }
    }
    if (self->is_running)
        scheduler_reward(&self->scheduler, rewards[self->scheduler.goal] + self->context.reward,
                         cost + self->context.cost, run->new_trace);
    self->context.reward = self->context.cost = 0;
    self->context.features.count = 0;
    self->context.is_novel = false;
    self->is_running = false;
    return run->novelty.features.count || strategy->features.count;
}

/* The parents have moved, so each worker's batch ends. */
static void reclaim(void *created)
{
    const struct common *common = created;
    if (!append_log_is_full(&common->archive.cases))
        return;
    eviction_run(&common->archive);
    for (size_t i = 0; i < common->worker_count; i++) {
        struct batch *batch = &common->workers[i]->batch;
        batch->parent = NULL;
        batch->children_left = 0;
    }
}

const struct strategy_type strategy_hill = {
    "hill",  "climbs diversity and explores, by mutating spans and following comparisons",
    create,  join,
    start,   adopt,
    observe, .reclaim = reclaim};
