/* hill: the default strategy. It climbs the gradient of the Hill numbers, and explores for new
 * coverage beside that. docs/hill.md describes it for users. This file ties the parts together:
 *
 *     scheduler, bandit       decide the goal, the kind of parent and the kind of mutation
 *     climber, pool, weights  keep and score the parents for climbing
 *     aimer                   keeps the parents for aiming at changed code
 *     archive, champions,     keep the parents for exploring
 *     holders, size_classes
 *     eviction                makes room in the archive
 *     mutation                turns a decision into edits of a parent, which is a case_tree
 *     stages/                 plan their edits, from comparisons and from earlier children
 *     edit_replay             makes the child, by replaying the parent with those edits
 *     value_mutator           gives the new values
 *     points                  names the places in a generator
 *     raw/                    mutates a case that is only raw bytes
 *
 * Cases come in batches, which have one goal and one parent. After each case the scheduler is told
 * its reward and its cost (cost.h). */
#include "case/replay.h"
#include "strategy/hill/aimer.h"
#include "strategy/hill/climber.h"
#include "strategy/hill/cost.h"
#include "strategy/hill/eviction.h"
#include "strategy/hill/mutation.h"
#include "strategy/hill/size_classes.h"
#include "strategy/hill/stages/planner.h"

/* The rewards for exploring, where a new branch earns 1. */
#define REWARD_FOR_BUCKET 0.03F
#define REWARD_FOR_CHAMPION 0.02F
#define REWARD_FOR_TRACE 0.001F /* at the mean cost; it scales with cost, to favour no size */

/* For aiming, where a new local trace earns 1. */
#define REWARD_FOR_AIMED_TRACE 0.01F

enum {
    COST_OF_HAVOC_EDIT = 200,
    UNSPANNED_PER_BATCH = 16,
    MOST_CHOICES_IF_RAW = 3, /* of a case that is not fed */
    SOURCES_PER_BATCH = 8,   /* that are tried, if they have nothing to offer */
    PARENTS_PER_SOURCE = 8,  /* and so are these, if they are slow */
    PICKS_PER_FAILURE = 16,  /* a parent whose children fail more often than this is skipped */
};

/* An unspanned case is made as `random` makes it, which is faster because no spans are recorded. If
 * it has new features, it is run once more to record them, as a parent needs them. */
struct span_replay {
    bool is_due, is_running;
    struct replay replay;
    struct features features; /* of the unspanned run */
    struct choice choices[];
};

/* Each process has a copy, so that the supervisor follows no pointer that a subject could write. */
struct common {
    struct weights *weights;
    struct archive archive;
    struct aimer aimer;
    struct origins *origins;
    struct hill *workers[MAX_JOBS];
    size_t worker_count;
};

struct hill {
    struct strategy strategy;
    struct rng rng;
    struct edit_replay *replay;
    struct child *child;
    struct planner *planner;
    struct span_replay *span_replay;
    struct scheduler scheduler;
    struct archive *archive;
    const struct aimer *aimer;
    struct climber climber;
    struct size_classes size_classes;
    struct cost_meter costs;

    struct batch {
        struct case_tree *parent;
        enum parent_source source;
        size_t children_left;          /* a stage's stay until it is done */
        const struct case_tree *donor; /* for raw bytes, once one is picked */
        struct aimed_batch aimed;
    } batch;
    bool is_running; /* a case that the scheduler chose has started, and is not yet observed */

    struct havoc havoc;
};

static uint64_t supply(struct source *source, const struct domain *domain)
{
    return edit_replay_answer(((struct hill *)source)->replay, source->owner, domain);
}

/* The generator of a fed case may draw bytes of its own. */
static bool is_raw_draw(const struct hill *self, const bd_case *c, const struct domain *domain)
{
    const struct case_tree *parent = self->replay->parent;
    size_t count = c->record.state->choice_count;
    bool follows_feed =
        parent && parent->raw_at && choice_feeds_bytes(&parent->choices[parent->raw_at - 1]);
    return domain->kind == CHOICE_BYTES &&
           (!follows_feed || (count && choice_feeds_bytes(&c->record.choices[count - 1])));
}

/* Replays the parent, and then applies havoc to its bytes. */
static uint64_t supply_raw(struct source *source, const struct domain *domain)
{
    struct hill *self = (struct hill *)source;
    uint64_t answer = supply(source, domain);
    if (!is_raw_draw(self, source->owner, domain))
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
    common->aimer = aimer_create(setup->shared, setup->aim);
    return common;
}

static struct strategy *join(const struct strategy_setup *setup, void *created, struct rng rng)
{
    struct common *common = created;
    struct hill *self = shared_alloc(setup->shared, sizeof *self);
    common->workers[common->worker_count++] = self;
    self->archive = &common->archive;
    self->aimer = &common->aimer;
    self->rng = rng;
    self->replay =
        edit_replay_create(setup->shared, setup->max_choices, &self->rng, common->origins);
    self->strategy.source.structure = self->strategy.source.values = &self->replay->values.stream;
    self->strategy.source.copier = &self->replay->copier;
    self->span_replay = private_alloc(
        setup->shared, sizeof *self->span_replay + setup->max_choices * sizeof(struct choice));
    self->costs = cost_meter_start();
    self->havoc.rng = &self->rng;
    self->havoc.custom = setup->mutator;
    self->planner = planner_create(setup, &self->rng, self->archive,
                                   (struct child){self->replay, &self->havoc});
    self->child = &self->planner->context.child;
    scheduler_init(&self->scheduler, setup->mutator, &self->rng);
    climber_init(&self->climber, setup->shared, common->weights, self->archive->champions,
                 &self->rng);
    pool_init(&self->size_classes.pool, setup->shared, SCOPE_VALID);
    return &self->strategy;
}

/* ---- Starting a batch ---- */

static void clear_batch(struct hill *self)
{
    self->batch = (struct batch){0};
    self->climber.pool = NULL;
    planner_reset(self->planner);
}

static size_t scope_of(enum parent_source source)
{
    return source == PARENT_VALID ? SCOPE_VALID : SCOPE_ALL;
}

/* The user may well be after slow cases. */
static bool serves_user(enum parent_source source)
{
    return source == PARENT_EVENT || source == PARENT_MAXIMUM;
}

static struct case_tree *pick_from_source(struct hill *self, enum parent_source source)
{
    switch (source) {
    case PARENT_ANY:
    case PARENT_VALID:
        return archive_pick_rare(self->archive, scope_of(source), &self->rng);
    case PARENT_NEWEST:
        return archive_pick_newest(self->archive, &self->rng);
    case PARENT_EVENT:
        return archive_pick_holder(self->archive, OBJECTIVE_EVENT, &self->rng,
                                   &(const struct objective *){0});
    case PARENT_SIZED:
        return size_classes_pick(&self->size_classes, &self->rng);
    case PARENT_FED: {
        struct case_tree *converted = planner_begin(self->planner, source);
        return converted ? converted : archive_pick_rare(self->archive, CHAMPIONS_FED, &self->rng);
    }
    default:
        return planner_begin(self->planner, source);
    }
}

static struct case_tree *pick_aimed(struct hill *self, enum parent_source source)
{
    struct stage_context *context = &self->planner->context;
    struct case_tree *parent =
        aimer_pick(self->aimer, self->archive, &self->rng, &self->batch.aimed);
    if (!parent || source == PARENT_ANY)
        return parent ? parent : archive_pick_rare(self->archive, SCOPE_ALL, &self->rng);
    self->batch.aimed.shrinks = false;
    context->aim = self->aimer->aim;
    context->aimed_parent = parent;
    parent = planner_begin(self->planner, source);
    context->aim = NULL;
    return parent;
}

static struct case_tree *pick_parent(struct hill *self, enum parent_source source)
{
    if (self->scheduler.goal == GOAL_CLIMB)
        return climber_pick_parent(&self->climber, scope_of(source));
    if (UNLIKELY(self->scheduler.goal == GOAL_AIM))
        return pick_aimed(self, source);
    for (int tried = 1;; tried++) {
        struct case_tree *parent = pick_from_source(self, source);
        if (!parent || serves_user(source) || tried == PARENTS_PER_SOURCE ||
            cost_meter_accepts_parent(&self->costs, parent->cost, &self->rng))
            return parent;
    }
}

/* The first sources serve any subject, and make fresh cases for as long as they have no parent. */
static bool can_do_without_parent(const struct hill *self, enum parent_source source)
{
    return source <= PARENT_NEWEST || (source >= PARENT_NONE && !havoc_is_custom(&self->havoc));
}

static void start_batch(struct hill *self)
{
    struct planner *planner = self->planner;
    if (UNLIKELY(aimer_is_on(self->aimer)))
        self->scheduler.has_aim =
            aimer_is_near(self->aimer, self->archive, self->scheduler.batches);
    enum parent_source source =
        scheduler_start_batch(&self->scheduler, self->climber.pools[SCOPE_VALID].count);
    struct case_tree *parent = NULL;
    clear_batch(self);
    for (int tried = 1;
         !(parent = pick_parent(self, source)) && !can_do_without_parent(self, source); tried++)
        source = tried < SOURCES_PER_BATCH ? scheduler_pick_again(&self->scheduler) : PARENT_ANY;
    if (parent)
        scheduler_note_offer(&self->scheduler, source);
    if (!parent || parent->failures > parent->picks++ / PICKS_PER_FAILURE) {
        clear_batch(self);
        parent = NULL;
    }
    self->batch = (struct batch){
        parent, parent || source == PARENT_NONE_UNSPANNED ? source : PARENT_NONE,
        source == PARENT_NONE_UNSPANNED ? UNSPANNED_PER_BATCH
                                        : scheduler_batch_size(&self->scheduler, self->costs.mean),
        .aimed = self->batch.aimed};
    planner->repairs = UNLIKELY(planner_knows_checksums(planner)) && parent &&
                       (planner->stage || scheduler_decide(&self->scheduler, DECIDE_REPAIR));
    edit_replay_change_parent(self->replay);
}

/* ---- Starting a case ---- */

static const struct case_tree *pick_donor(struct hill *self)
{
    if (UNLIKELY(self->batch.parent->is_fed))
        return archive_pick_rare(self->archive, CHAMPIONS_FED, &self->rng);
    size_t scope = self->batch.parent->is_valid ? SCOPE_VALID : rng_below(&self->rng, SCOPE_COUNT);
    const struct case_tree *donor = climber_pick_donor(&self->climber, scope);
    return donor ? donor : archive_pick_rare(self->archive, scope, &self->rng);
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
    if (UNLIKELY(self->batch.aimed.shrinks) && !havoc_is_custom(havoc)) {
        havoc->kind = HAVOC_ERASE;
        havoc->count = 1;
    }
    havoc->is_local = scheduler_decide(&self->scheduler, DECIDE_LOCALITY);
    havoc->focus = parent ? parent->focus : 0;
    if (parent && !self->batch.donor)
        self->batch.donor = pick_donor(self);
    havoc->donor = case_tree_raw_bytes(self->batch.donor);
    self->strategy.source.supply = supply_raw;
    return LINEAGE_VALUE;
}

/* A parent that is its own donor may have a span replaced by one from inside that. */
static enum lineage shrink_aimed(struct hill *self)
{
    struct edit_replay *replay = self->replay;
    if (mutation_apply(replay, rng_below(&self->rng, 3) ? MUTATE_DELETE : MUTATE_SPLICE, 1,
                       false) == MUTATE_SPLICE)
        replay->donors[replay->donor_count++] = self->batch.parent;
    return LINEAGE_STRUCTURAL;
}

static enum lineage mutate(struct hill *self)
{
    if (UNLIKELY(self->batch.aimed.shrinks))
        return shrink_aimed(self);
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
    scheduler_reward(&self->scheduler, 0, cost_meter_of_failure(&self->costs), false);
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
    child_start(self->child, NULL);
    self->replay->saved = saved;
    clear_batch(self);
    self->is_running = false;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct hill *self = (struct hill *)strategy;
    self->scheduler.warm_up_batches = 0;
    self->span_replay->is_running = false; /* it may have failed in a worker that survived */
    replay_saved(self, saved);
}

/* Starts the next child of the batch, or of the next batch if that one is over. */
static enum step start_child(struct hill *self)
{
    struct batch *batch = &self->batch;
    struct planner *planner = self->planner;
    for (;; batch->children_left = 0) {
        /* A new worker has lost the private state of the last one's batch. */
        if (!batch->children_left || UNLIKELY(!self->replay->parent_id))
            start_batch(self);
        batch->children_left -= !planner->stage;
        choose_source(&self->strategy, batch->source == PARENT_NONE_UNSPANNED);
        if (LIKELY(!planner_is_active(planner)))
            break;
        enum step step = planner_next(planner, batch->parent, &self->strategy);
        if (step != STEP_DONE)
            return step;
    }
    if (batch->source != PARENT_NONE_UNSPANNED)
        child_start(self->child, batch->parent);
    return STEP_MUTATE;
}

/* A fed case may have other draws that reach the subject, such as its options. */
static bool edits_bytes(struct hill *self, const struct case_tree *parent)
{
    return case_tree_is_raw(parent) &&
           !(parent->is_fed && parent->choices[0].kind != CHOICE_GENERATOR &&
             scheduler_decide(&self->scheduler, DECIDE_OTHER_DRAWS));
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
    strategy->wants_seconds = cost_meter_wants_seconds(&self->costs);
    if (UNLIKELY(start_child(self) == STEP_EDITED)) {
        if (!replay->saved && case_tree_is_raw(replay->parent) && !replay->edit_count) {
            self->havoc.kind = HAVOC_ERASE;
            self->havoc.focus = replay->parent->focus;
            strategy->source.supply = supply_raw;
        }
        return LINEAGE_VALUE;
    }
    if (self->batch.source == PARENT_NONE_UNSPANNED) {
        stream_load(&replay->values.stream, NULL, 0);
        return LINEAGE_FRESH;
    }
    if (UNLIKELY(replay->failing_allocation) && rng_below(&self->rng, 2))
        replay->failing_allocation = 0;
    if (replay->parent ? edits_bytes(self, replay->parent) : havoc_is_custom(&self->havoc))
        return mutate_raw(self);
    if (self->batch.source == PARENT_SIZED)
        return size_classes_grow(replay, &self->rng) ? LINEAGE_STRUCTURAL : LINEAGE_VALUE;
    replay->values.bias = scheduler_decide_bias(&self->scheduler);
    return replay->parent ? mutate(self) : LINEAGE_FRESH;
}

/* ---- Observing it ---- */

/* A raw case keeps the list of its features, so that it can be trimmed. Returns its number plus 1,
 * or 0. */
static uint32_t add_to_archive(struct hill *self, const struct observation *run, float cost,
                               bool is_novel)
{
    /* A span replay finds nothing new, as the unspanned run of the same case was there first. */
    struct features features = self->span_replay->is_running && !run->novelty.features.count
                                   ? self->span_replay->features
                                   : run->novelty.features;
    bool may_trim = features.count && !feature_is_objective(features.hits[features.count - 1]) &&
                    choices_are_raw(&run->choices);
    size_t list_size = may_trim ? features.count * sizeof *features.hits : 0;
    size_t size = case_tree_size(&run->choices, run->spans) + list_size;
    struct case_tree *tree = archive_reserve(self->archive, size);
    if (!tree)
        return 0;
    child_fill(self->child, run, cost, tree);
    tree->is_adopted = self->replay->saved && !is_novel;
    self->archive->state->can_convert |= run->replaceable.end != 0;
    if (may_trim) {
        memcpy(case_tree_features(tree), features.hits, list_size);
        tree->feature_count = features.count;
    }
    features.count += run->novelty.comparisons;
    uint32_t number = archive_publish(self->archive, tree, size, run->trace, features, is_novel);
    if (!self->scheduler.batches)
        self->archive->state->seed_count = self->archive->state->novel_count;
    return number + 1;
}

/* Whether a case is a parent, though it is neither novel nor a champion. Every trace through a
 * vacant branch may be known already, so any case will do there. */
static inline bool is_worth_archiving(const struct hill *self, const struct observation *run)
{
    return UNLIKELY(run->novelty.comparisons || run->novelty.maximum ||
                    self->strategy.features.count ||
                    (self->replay->saved && (run->is_fed || !self->planner->stage))) ||
           (UNLIKELY(self->archive->state->fills_vacancies) &&
            archive_has_vacancy_for(self->archive, run));
}

static float offer_to_climber(struct hill *self, const struct observation *run, float cost)
{
    struct climb climb = climber_offer(&self->climber, self->child, run, cost);
    if (climb.has_joined)
        self->batch.donor = NULL;
    if (climb.parent) {
        self->batch.parent = climb.parent;
        edit_replay_change_parent(self->replay);
    }
    if (climb.has_new_weights && self->climber.pools[SCOPE_VALID].count)
        scheduler_adjust(&self->scheduler, self->climber.weights->unevenness);
    return climb.reward;
}

/* Offers a case that has its spans to each store of parents, and adds what it earns there. */
static inline void consider_as_parent(struct hill *self, const struct observation *run, float cost,
                                      bool is_novel, float rewards[GOAL_COUNT])
{
    const struct case_tree *parent = self->batch.parent;
    /* A failed allocation cuts a run short, which makes its input no cheaper. */
    float own_cost =
        UNLIKELY(self->replay->failing_allocation) && parent ? MAX(cost, parent->cost) : cost;
    bool is_candidate = is_novel || run->new_trace || run->new_valid_trace;
    bool is_champion =
        is_candidate &&
        champions_would_improve(archive_champions_for(self->archive, run), run->trace, own_cost);
    struct aimed_case aimed = {0};
    if (UNLIKELY(aimer_is_on(self->aimer)) &&
        (is_candidate || self->replay->saved || self->scheduler.goal == GOAL_AIM)) {
        aimed = aimer_offer(self->aimer, run->trace,
                            own_cost * (float)(run->choices.count + run->input.size),
                            self->batch.aimed, &self->rng);
        rewards[GOAL_AIM] = (float)aimed.is_locally_new +
                            (aimed.hits_branch && run->new_trace ? REWARD_FOR_AIMED_TRACE : 0);
    }
    if (is_novel || is_champion || aimed.place || is_worth_archiving(self, run)) {
        uint32_t number = add_to_archive(self, run, own_cost, is_novel);
        if (aimed.place)
            *aimed.place = number;
    }
    if (size_classes_are_needed(&self->size_classes) && run->valid && !self->scheduler.is_raw &&
        !run->is_fed &&
        size_classes_offer(&self->size_classes, self->child, run, cost,
                           self->batch.source == PARENT_SIZED))
        edit_replay_change_parent(self->replay);
    /* Raw bytes reach more branches by many cheap runs, whether their traces are new or not. */
    if (self->climber.pool && !case_tree_is_raw(parent))
        climber_note_child(&self->climber, run);
    /* Fed cases are so cheap that they would fill the pools, though few of their children are new.
     */
    if (is_candidate && !run->is_fed)
        rewards[GOAL_CLIMB] = offer_to_climber(self, run, cost);
    rewards[GOAL_EXPLORE] += is_champion ? REWARD_FOR_CHAMPION : 0;
}

static void observe_unspanned(struct hill *self, const struct observation *run)
{
    struct span_replay *span_replay = self->span_replay;
    if (UNLIKELY(run->novelty.features.count)) {
        span_replay->replay = replay_of(choices_copy(&run->choices, span_replay->choices));
        span_replay->features = run->novelty.features;
        span_replay->is_due = true;
    }
    size_classes_note_fresh(&self->size_classes, run->valid);
    /* Until the subject has told two inputs apart, a mutant is no better than fresh bytes. */
    if (!self->scheduler.is_raw && run->choices.count <= MOST_CHOICES_IF_RAW &&
        choices_are_raw(&run->choices) && self->archive->state->novel_count > 1)
        scheduler_expect_raw(&self->scheduler);
}

/* Returns whether the stage takes its child for novel. */
static bool observe_planned(struct hill *self, const struct observation *run)
{
    struct stage_context *context = &self->planner->context;
    context->features.count = 0;
    context->is_novel = false;
    planner_take(self->planner, run);
    self->batch.children_left += self->planner->is_repair_due && !self->planner->stage;
    if (!run->novelty.features.count)
        self->strategy.features = context->features;
    return context->is_novel;
}

static bool observe(struct strategy *strategy, const struct observation *run)
{
    struct hill *self = (struct hill *)strategy;
    struct stage_context *context = &self->planner->context;
    const struct new_coverage *coverage = &run->novelty.coverage;
    bool is_unspanned = self->batch.source == PARENT_NONE_UNSPANNED;
    bool is_novel = coverage->bucket || coverage->valid_bucket || run->novelty.event ||
                    self->span_replay->is_running;
    float cost = cost_meter_take(&self->costs, run, is_unspanned);
    float rewards[GOAL_COUNT] = {
        [GOAL_EXPLORE] = (float)(coverage->branch + coverage->valid_branch + run->novelty.event) +
                         REWARD_FOR_BUCKET * (float)(coverage->bucket + coverage->valid_bucket)};
    if (run->new_trace || run->new_valid_trace)
        rewards[GOAL_EXPLORE] += REWARD_FOR_TRACE * cost / self->costs.mean;
    if (UNLIKELY(coverage->branch) && strategy->source.supply == supply_raw)
        auto_dictionary_add_useful(&self->havoc.auto_dictionary, self->havoc.word, &self->rng);
    if (UNLIKELY(planner_is_active(self->planner)))
        is_novel |= observe_planned(self, run);
    if (is_unspanned)
        observe_unspanned(self, run);
    else if (run->trace)
        consider_as_parent(self, run, cost, is_novel, rewards);
    if (strategy->source.supply == supply_raw)
        cost += (float)(COST_OF_HAVOC_EDIT * self->havoc.count);
    if (self->is_running)
        scheduler_reward(&self->scheduler, rewards[self->scheduler.goal] + context->reward,
                         cost + context->cost, run->new_trace);
    context->reward = context->cost = 0;
    if (UNLIKELY(cost_meter_is_batch_spent(&self->costs, self->scheduler.batch_cost)) &&
        !serves_user(self->batch.source))
        self->batch.children_left = 0;
    self->is_running = self->span_replay->is_running = false;
    return run->novelty.features.count || strategy->features.count;
}

/* The parents have moved, so each worker's batch ends. */
static void reclaim(void *created)
{
    const struct common *common = created;
    if (!append_log_is_full(&common->archive.cases))
        return;
    eviction_run(&common->archive);
    aimer_forget_parents(&common->aimer);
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
