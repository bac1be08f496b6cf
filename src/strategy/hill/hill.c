/* hill: climbs the gradient of diversity and explores for new coverage, by mutating spans. This
 * file takes the turns; docs/hill.md describes the whole. */
#include "case/replay.h"
#include "strategy/hill/archive.h"
#include "strategy/hill/input_to_state.h"
#include "strategy/hill/mutation.h"
#include "strategy/hill/pool.h"
#include "strategy/hill/scheduler.h"
#include "strategy/strategy.h"

#include <math.h>

/* What exploring earns, where a new branch is 1. */
#define WORTH_OF_BUCKET 0.03F
#define WORTH_OF_CHAMPION 0.02F
#define WORTH_OF_TRACE 0.001F /* at the usual cost, so that it favours no size */

/* What climbing earns: the child's rise above its parent, where the usual score is 1. */
#define WORTH_OF_EQUAL 0.1F
#define MOST_RISE 2.0F

#define POOL_MATES 0.15 /* the share of a climber's mates that are climbers too */
#define SMOOTHING 64    /* the runs over which "usual" is taken */

enum {
    /* Cost is counted in hits. A high count has likely wrapped, and so stands for more. */
    COST_OF_RUN = 2000,
    COST_OF_BLIND_RUN = 500,
    COST_OF_CHOICE = 8,
    HIGH_COUNT = 128,
    COST_OF_HIGH_COUNT = 500,
    RUNS_LOST_TO_FAILURE = 100,
    COST_BETWEEN_REFRESHES = 400, /* for each covered branch and worker */
    CHILDREN_PER_TURN = 3,
    BLIND_CASES_PER_TURN = 16,
    PROBE_DOSES = 5,
    TURNS_PER_FAILURE = 16, /* a parent whose children fail more often is rested */
};

/* A blind case has no spans. If it is worth keeping, it is played again to learn them. */
struct retake {
    bool is_due, is_out;
    struct replay replay;
    struct choice choices[];
};

struct common {
    struct landscape landscape;
    struct cabinet cabinet;
    struct origins origins;
};

struct hill {
    struct strategy strategy;
    struct rng rng;
    struct player *player;
    struct hints *hints;
    struct specimen *probed; /* the case that the hints are for */
    struct retake *retake;
    struct effort effort;
    struct landscape *landscape;
    struct cabinet *cabinet;
    struct pool pools[SIDE_COUNT];
    float staleness; /* the cost of the new traces since it last refreshed the landscape */
    float usual_cost, usual_score;

    struct turn {
        struct specimen *parent;
        struct pool *pool; /* if the parent is a member of one */
        size_t member;
        bool follows_hints, is_blind;
        size_t children_left;
    } turn;
    bool is_out; /* a case has been started, and not observed */

    struct havoc havoc;
    struct points points;
};

static uint64_t supply(struct source *source, const struct domain *domain)
{
    return player_answer(((struct hill *)source)->player, source->asker, domain);
}

static uint64_t supply_raw(struct source *source, const struct domain *domain)
{
    struct hill *self = (struct hill *)source;
    uint64_t answer = supply(source, domain);
    if (domain->kind != CHOICE_BYTES)
        return answer;
    self->havoc.words = source->asker->words;
    answer = havoc_apply(&self->havoc, domain, self->turn.parent ? answer : 0);
    self->player->focus = self->havoc.focus;
    return answer;
}

static void *create(const struct strategy_setup *setup)
{
    struct common *common = shared_alloc(setup->shared, sizeof *common);
    landscape_init(&common->landscape, setup->shared, setup->counts, setup->peer_abundance);
    cabinet_init(&common->cabinet, setup->shared, &common->landscape);
    return common;
}

static struct strategy *join(const struct strategy_setup *setup, void *created, struct rng rng)
{
    struct common *common = created;
    struct hill *self = shared_alloc(setup->shared, sizeof *self);
    self->landscape = &common->landscape;
    self->cabinet = &common->cabinet;
    self->points.origins = &common->origins;
    self->rng = rng;
    self->player = player_create(setup->shared, setup->max_choices, &self->rng, &self->points);
    self->strategy.source.structure = self->strategy.source.values = &self->player->dice.stream;
    self->retake = private_alloc(setup->shared,
                                 sizeof *self->retake + setup->max_choices * sizeof(struct choice));
    self->hints = hints_create(setup->shared);
    self->probed = private_alloc(setup->shared, specimen_size_limit(setup->max_choices));
    self->usual_cost = COST_OF_RUN;
    self->havoc.rng = &self->rng;
    self->havoc.custom = setup->mutator;
    effort_init(&self->effort, setup->mutator);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        pool_init(&self->pools[side], setup->shared, side);
    return &self->strategy;
}

/* ---- Starting a case ---- */

static void pick_climber(struct hill *self, size_t side)
{
    struct pool *pool = &self->pools[self->pools[side].count ? side : SIDE_ALL];
    if (!pool->count)
        return;
    self->turn.member = pool_pick(pool, self->landscape, &self->rng);
    self->turn.parent = pool_get(pool, self->turn.member);
    self->turn.pool = pool;
}

/* Then all inputs come from it, as the harness may rely on their form. */
static bool has_custom_mutator(const struct hill *self)
{
    return havoc_allows(self->havoc.custom, HAVOC_CUSTOM);
}

static void start_turn(struct hill *self)
{
    struct turn *turn = &self->turn;
    effort_end_turn(&self->effort);
    enum stock stock = effort_start_turn(&self->effort, self->pools[SIDE_VALID].count, &self->rng);
    if (UNLIKELY(has_custom_mutator(self)) && stock >= STOCK_FRESH)
        stock = STOCK_ANY;
    size_t side = stock == STOCK_VALID ? SIDE_VALID : SIDE_ALL;
    *turn = (struct turn){0};
    if (self->effort.goal == GOAL_CLIMB)
        pick_climber(self, side);
    else if (stock == STOCK_HINTS)
        turn->parent = cabinet_pick_to_probe(self->cabinet, &self->rng);
    else if (stock == STOCK_NEWEST)
        turn->parent = cabinet_pick_newest(self->cabinet, &self->rng);
    else if (stock < STOCK_FRESH)
        turn->parent = cabinet_pick_rare(self->cabinet, side, &self->rng);
    if (turn->parent && turn->parent->failures > turn->parent->turns++ / TURNS_PER_FAILURE)
        *turn = (struct turn){0};
    turn->follows_hints = turn->parent && stock == STOCK_HINTS;
    turn->is_blind = stock == STOCK_BLIND;
    turn->children_left = turn->follows_hints ? 1
                          : turn->is_blind    ? BLIND_CASES_PER_TURN
                                              : CHILDREN_PER_TURN;
    self->hints->count = self->hints->next = 0;
}

static const struct specimen *pick_mate(struct hill *self)
{
    size_t side = self->turn.parent->is_valid ? SIDE_VALID : rng_below(&self->rng, SIDE_COUNT);
    const struct pool *pool = &self->pools[side];
    if (self->turn.pool && pool->count && rng_unit(&self->rng) < POOL_MATES)
        return pool_get(pool, rng_below(&self->rng, (uint32_t)pool->count));
    return cabinet_pick_rare(self->cabinet, side, &self->rng);
}

static enum lineage mutate_raw(struct hill *self)
{
    struct havoc *havoc = &self->havoc;
    const struct specimen *parent = self->turn.parent;
    havoc->kind = effort_decide(&self->effort, DECIDE_HAVOC, &self->rng);
    havoc->grain = effort_decide(&self->effort, DECIDE_GRAIN, &self->rng);
    havoc->count = 1U << effort_decide(&self->effort, DECIDE_DOSE, &self->rng);
    havoc->is_local = effort_decide(&self->effort, DECIDE_LOCALITY, &self->rng);
    havoc->focus = parent ? parent->focus : 0;
    havoc->mate = specimen_raw_bytes(parent ? pick_mate(self) : NULL);
    self->strategy.source.supply = supply_raw;
    return LINEAGE_VALUE;
}

static enum lineage mutate(struct hill *self)
{
    enum mutation mutation = effort_decide(&self->effort, DECIDE_MUTATION, &self->rng);
    unsigned dose = 1U << effort_decide(&self->effort, DECIDE_DOSE, &self->rng);
    bool is_local = effort_decide(&self->effort, DECIDE_LOCALITY, &self->rng);
    struct player *player = self->player;
    mutation = mutation_apply(player, mutation, dose, is_local);
    if (mutation == MUTATE_SPLICE || mutation == MUTATE_INSERT_SPLICE)
        while (player->mate_count < MIN(player->edit_count, PLAYER_MAX_MATES))
            player->mates[player->mate_count++] = pick_mate(self);
    return mutation <= MUTATE_ECHO ? LINEAGE_VALUE : LINEAGE_STRUCTURAL;
}

/* The case failed or was cut, which takes a new worker. The parent's next child may well too. */
static void mourn(struct hill *self)
{
    effort_reward(&self->effort, 0, RUNS_LOST_TO_FAILURE * self->usual_cost, false);
    self->turn.children_left = 0;
    if (self->turn.parent)
        self->turn.parent->failures++;
}

/* The turn's first run is for its operands. Often that is of the parent with some other values, as
 * its own may be too common to tell where they go. */
static void follow_hints(struct hill *self)
{
    if (self->hints->next < self->hints->count) {
        hints_apply_next(self->hints, self->player);
        return;
    }
    self->strategy.wants_cmp_log = self->player->wants_limits = true;
    if (self->turn.parent->probes++ && !has_custom_mutator(self) && rng_below(&self->rng, 2))
        mutation_apply(self->player, MUTATE_VALUE, 1U << rng_below(&self->rng, PROBE_DOSES), false);
}

static void choose_source(struct strategy *strategy, bool is_blind)
{
    strategy->source.supply = is_blind ? NULL : supply;
    strategy->source.wants_spans = !is_blind;
    strategy->wants_cmp_log = false;
}

static void play_saved(struct hill *self, struct source *saved)
{
    choose_source(&self->strategy, false);
    player_start(self->player, NULL);
    self->player->saved = saved;
    self->turn = (struct turn){0};
    self->is_out = false;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct hill *self = (struct hill *)strategy;
    self->effort.first_turns = 0;
    play_saved(self, saved);
}

static enum lineage start(struct strategy *strategy)
{
    struct hill *self = (struct hill *)strategy;
    struct player *player = self->player;
    if (UNLIKELY(self->is_out))
        mourn(self);
    self->retake->is_out = self->retake->is_due;
    if (UNLIKELY(self->retake->is_due)) {
        self->retake->is_due = false;
        play_saved(self, &self->retake->replay.source);
        return LINEAGE_FRESH;
    }
    if (!self->turn.children_left)
        start_turn(self);
    self->turn.children_left--;
    self->is_out = true;
    choose_source(strategy, self->turn.is_blind);
    if (self->turn.is_blind) {
        stream_load(&player->dice.stream, NULL, 0);
        return LINEAGE_FRESH;
    }
    player_start(player, self->turn.parent);
    if (self->turn.follows_hints) {
        follow_hints(self);
        return LINEAGE_VALUE;
    }
    if (self->turn.parent ? specimen_is_raw(self->turn.parent) : has_custom_mutator(self))
        return mutate_raw(self);
    player->dice.leaning = effort_decide_leaning(&self->effort, &self->rng);
    return self->turn.parent ? mutate(self) : LINEAGE_FRESH;
}

/* ---- Observing it ---- */

static float cost_of(const struct observation *seen, bool is_blind)
{
    uint32_t hits = 0;
    uint32_t high = 0;
    for (size_t i = 0; seen->trace && i < seen->trace->count; i++) {
        hits += hit_count(seen->trace->hits[i]);
        high += hit_count(seen->trace->hits[i]) >= HIGH_COUNT;
    }
    /* The hits outside were rounded down. */
    uint64_t fixed = (is_blind ? COST_OF_BLIND_RUN : COST_OF_RUN) + seen->hits_outside * 5 / 4;
    return (float)(fixed + COST_OF_CHOICE * choices_cost(&seen->choices) + hits +
                   (uint64_t)COST_OF_HIGH_COUNT * high);
}

static void fill(struct hill *self, struct specimen *specimen, const struct observation *seen,
                 float cost)
{
    specimen_fill(specimen, &seen->choices, seen->spans, self->player->points, &self->points);
    specimen->focus = self->player->focus;
    specimen->cost = cost;
    specimen->is_valid = seen->valid;
}

static void keep(struct hill *self, const struct observation *seen, float cost, bool is_new)
{
    size_t size = specimen_size(&seen->choices, seen->spans);
    struct specimen *specimen = cabinet_reserve(self->cabinet, size);
    if (!specimen)
        return;
    fill(self, specimen, seen, cost);
    cabinet_publish(self->cabinet, specimen, size, seen->trace, is_new);
}

static float rise_above_parent(struct hill *self, float score)
{
    float before = self->turn.pool->members[self->turn.member].score;
    if (!isfinite(before))
        return 0;
    self->usual_score += (fabsf(before) - self->usual_score) / SMOOTHING;
    float rise = (score - before) / (self->usual_score + 1e-9F) + WORTH_OF_EQUAL;
    return MIN(MAX(rise, 0), MOST_RISE);
}

/* Returns what it earns as a child of that pool. */
static float offer(struct hill *self, struct pool *pool, const struct observation *seen, float gain,
                   float cost)
{
    float score = pool_score(gain, cost);
    size_t parent = self->turn.pool == pool ? self->turn.member : POOL_LIMIT;
    float rise = parent < POOL_LIMIT ? rise_above_parent(self, score) : 0;
    size_t place = pool_find_place(pool, score, parent, &self->rng);
    struct specimen *specimen =
        place < POOL_LIMIT
            ? pool_clear_place(pool, place, specimen_size(&seen->choices, seen->spans), seen->trace)
            : NULL;
    if (specimen) {
        self->turn.parent = place == parent ? specimen : self->turn.parent;
        fill(self, specimen, seen, cost);
        pool_publish(pool, place, score);
    }
    return rise;
}

static void refresh_if_stale(struct hill *self, float cost)
{
    self->staleness += cost;
    size_t counts = self->landscape->sides[SIDE_ALL].count * self->landscape->counts->tally_count;
    if (self->staleness < (float)(COST_BETWEEN_REFRESHES * counts))
        return;
    self->staleness = 0;
    landscape_refresh(self->landscape);
    if (self->pools[SIDE_VALID].count)
        effort_adjust(&self->effort, self->landscape->unevenness);
}

static float worth_of_trace(const struct hill *self, float cost)
{
    return WORTH_OF_TRACE * cost / self->usual_cost;
}

/* Adds to what the case earns toward each goal. */
static void take_in(struct hill *self, const struct observation *seen, float cost, bool is_new,
                    float *earned)
{
    const struct trace *trace = seen->trace;
    struct appraisal appraisal =
        landscape_appraise(self->landscape, trace->hits, trace->quiet, cost, seen->valid);
    if (is_new || appraisal.is_champion)
        keep(self, seen, cost, is_new);
    for (size_t side = 0; side <= seen->valid; side++)
        earned[GOAL_CLIMB] += offer(self, &self->pools[side], seen, appraisal.gains[side], cost);
    earned[GOAL_EXPLORE] +=
        worth_of_trace(self, cost) + (appraisal.is_champion ? WORTH_OF_CHAMPION : 0);
    refresh_if_stale(self, cost);
}

static void take_in_blind(struct hill *self, const struct observation *seen, float cost,
                          bool is_new, float *earned)
{
    if (seen->new_trace)
        earned[GOAL_EXPLORE] += worth_of_trace(self, cost);
    if (UNLIKELY(is_new)) {
        self->retake->replay = replay_of(choices_copy(&seen->choices, self->retake->choices));
        self->retake->is_due = true;
    }
}

/* Returns the cost. */
static float gather_hints(struct hill *self, const struct observation *seen)
{
    fill(self, self->probed, seen, 0);
    self->turn.parent = self->probed;
    size_t cost = seen->cmp_log->cost + hints_gather(self->hints, seen->cmp_log, self->probed,
                                                     self->player->limits, &self->rng);
    if (specimen_is_raw(self->probed))
        lexicon_hear(&self->havoc.lexicon, seen->cmp_log, specimen_raw_bytes(self->probed),
                     &self->rng);
    self->turn.children_left = has_custom_mutator(self) ? 0 : self->hints->count;
    return (float)cost;
}

static bool observe(struct strategy *strategy, const struct observation *seen)
{
    struct hill *self = (struct hill *)strategy;
    const struct novelty *novelty = &seen->novelty;
    bool is_new = novelty->bucket || novelty->valid_bucket;
    float cost = cost_of(seen, self->turn.is_blind);
    float earned[GOAL_COUNT] = {
        [GOAL_EXPLORE] = (float)(novelty->branch + novelty->valid_branch) +
                         WORTH_OF_BUCKET * (float)(novelty->bucket + novelty->valid_bucket)};
    self->usual_cost += (cost - self->usual_cost) / SMOOTHING;
    if (UNLIKELY(novelty->branch) && strategy->source.supply == supply_raw)
        lexicon_prove(&self->havoc.lexicon, self->havoc.word, &self->rng);
    bool is_kept = is_new || self->retake->is_out;
    self->retake->is_out = false;
    if (self->turn.is_blind)
        take_in_blind(self, seen, cost, is_new, earned);
    else if (seen->trace && (is_kept || seen->new_trace || seen->new_valid_trace))
        take_in(self, seen, cost, is_kept, earned);
    if (UNLIKELY(seen->cmp_log))
        cost += gather_hints(self, seen);
    if (self->is_out)
        effort_reward(&self->effort, earned[self->effort.goal], cost, seen->new_trace);
    self->is_out = false;
    return is_new;
}

const struct strategy_type strategy_hill = {
    "hill", "climbs diversity and explores, by mutating spans and following comparisons",
    create, join,
    start,  adopt,
    observe};
