/* rlcheck: every-visit Monte Carlo control over the choices (Reddy et al., ICSE 2020). It is
 * rewarded for valid inputs that it has not made before, and takes no notice of coverage.
 *
 * A state is a choice point with the last few choices on the path from the root. The original's
 * generators spelt that out by hand; here a span's choices leave the path when it closes. */
#include "case/case.h"
#include "case/dictionary.h"
#include "case/stream.h"
#include "shm/hashset.h"
#include "strategy/rlcheck/actions.h"
#include "strategy/rlcheck/qtable.h"
#include "strategy/strategy.h"

#include <math.h>

#define EPSILON 0.25
#define REWARD_FOR_NEW 20.0F
#define REWARD_FOR_INVALID (-1.0F)

enum {
    WINDOW = 5,
    TRIES_FOR_A_VALUE = 4, /* draws that a greedy choice makes in search of a best action */
    TRIES_FOR_A_BIN = 128,
};

struct rlcheck {
    struct strategy strategy;
    struct rng rng;
    struct stream stream;
    struct source *saved;
    struct qtable table;
    const struct hashset *inputs; /* the valid ones so far */
    struct step {
        uint64_t hash; /* of its point and its action */
        uint32_t span;
    } * path;
    struct qvisit *visits; /* this case's actions */
    size_t depth, visit_count;
};

/* ---- States ---- */

static void leave_closed_spans(struct rlcheck *self, const bd_case *c)
{
    for (uint32_t open = c->open_span; self->depth; self->depth--) {
        uint32_t span = self->path[self->depth - 1].span;
        while (open > span)
            open = c->record.spans[open].parent;
        if (open == span)
            return;
    }
}

/* Draws of one span are told apart by their domains, and by the path. */
static uint64_t point_of(const bd_case *c, const struct domain *domain)
{
    return rng_mix(c->record.spans[c->open_span].origin + domain->kind * 0x9e3779b97f4a7c15 +
                   domain->lo * 0xbf58476d1ce4e5b9 + domain->hi * 0x94d049bb133111eb +
                   domain->odds * 0xd1342543de82ef95);
}

/* The path starts with a window of empty steps, and each step's place rotates its hash. */
static uint64_t state_of(const struct rlcheck *self, uint64_t point)
{
    const struct step *window = self->path + self->depth - WINDOW;
#pragma GCC unroll 8
    for (size_t i = 0; i < WINDOW; i++)
        point += window[i].hash << (11 * i + 7) | window[i].hash >> (57 - 11 * i);
    return point;
}

/* ---- The policy ---- */

static uint64_t draw_randomly(struct rlcheck *self, const struct domain *domain)
{
    return stream_draw(&self->stream, domain);
}

/* Lists the actions of the highest value, which for an untried one is 0. */
static uint32_t list_best(const struct rlcheck *self, uint32_t state, const struct actions *actions,
                          float *values, uint32_t *best)
{
    const struct domain *domain = actions->domain;
    bool has_weights = actions->are_values && domain->kind == CHOICE_WEIGHTED;
    const struct qaction *tried = qtable_tried(&self->table, state);
    float highest = -INFINITY;
    memset(values, 0, actions->count * sizeof *values);
    for (uint32_t at = 0; at < self->table.states[state].count; at++)
        values[MIN(tried[at].action, actions->count - 1)] = tried[at].value;
    for (uint32_t action = 0; action < actions->count; action++) {
        values[action] = has_weights && !domain->weights[action] ? -INFINITY : values[action];
        highest = MAX(highest, values[action]);
    }
    uint32_t count = 0;
    for (uint32_t action = 0; action < actions->count; action++) {
        best[count] = action;
        count += values[action] == highest;
    }
    return count;
}

/* The generator's own distribution settles ties, and the value within a bin. A bin may be empty, so
 * the search for one gives up in the end. */
static uint64_t draw_greedily(struct rlcheck *self, uint32_t state, const struct actions *actions)
{
    float values[ACTIONS_LIMIT];
    uint32_t best[ACTIONS_LIMIT];
    uint32_t count = list_best(self, state, actions, values, best);
    int tries = !actions->are_values ? TRIES_FOR_A_BIN : count > 1 ? TRIES_FOR_A_VALUE : 0;
    uint64_t answer = 0;
    while (tries--) {
        answer = draw_randomly(self, actions->domain);
        if (!count || values[actions_classify(actions, answer)] == values[best[0]])
            return answer;
    }
    return actions->are_values && count ? actions->domain->lo + best[rng_below(&self->rng, count)]
                                        : answer;
}

/* Most greedy choices have one best action, which has been tried and is one value. */
static bool find_only_best(const struct rlcheck *self, const struct actions *actions,
                           struct qvisit *visit)
{
    const struct qaction *tried = qtable_tried(&self->table, visit->state);
    uint32_t count = self->table.states[visit->state].count;
    float highest = count < actions->count ? 0 : -INFINITY;
    for (uint32_t i = 0; i < count; i++)
        highest = MAX(highest, tried[i].value);
    uint32_t ties = count < actions->count && highest == 0 ? 2 : 0;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t is_best = tried[i].value >= highest;
        ties += is_best;
        sum += is_best * i;
    }
    visit->index = sum;
    return ties == 1 && actions->are_values &&
           domain_has_value(actions->domain, actions->domain->lo + tried[sum].action);
}

static uint64_t choose(struct rlcheck *self, const struct domain *domain)
{
    const bd_case *c = self->strategy.source.owner;
    struct actions actions = actions_of(domain);
    if (actions.count == 1 || domain->kind == CHOICE_VERSION || domain->kind == CHOICE_GENERATOR)
        return domain_simplest(domain);
    if (domain->kind == CHOICE_FEED)
        return draw_randomly(self, domain);
    leave_closed_spans(self, c);
    uint64_t point = point_of(c, domain);
    struct qvisit visit = {qtable_state(&self->table, state_of(self, point))};
    bool explores = !self->table.states[visit.state].count || rng_unit(&self->rng) < EPSILON;
    uint64_t answer = 0;
    uint32_t action = 0;
    if (!explores && find_only_best(self, &actions, &visit)) {
        action = qtable_tried(&self->table, visit.state)[visit.index].action;
        answer = domain->lo + action;
    } else {
        answer =
            explores ? draw_randomly(self, domain) : draw_greedily(self, visit.state, &actions);
        action = actions_classify(&actions, answer);
        visit = qtable_action(&self->table, visit.state, action);
    }
    /* A loop's "go on" is the first choice of the span that opens next. */
    bool opens_span = domain->kind == CHOICE_REPEAT && answer;
    self->path[self->depth++] = (struct step){
        rng_mix(point + action), opens_span ? c->record.state->span_count + 1 : c->open_span};
    self->visits[self->visit_count++] = visit;
    return answer;
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct rlcheck *self = (struct rlcheck *)source;
    if (self->saved)
        return source_ask(self->saved, domain);
    if (domain->kind != CHOICE_WORD)
        return choose(self, domain);
    struct domain indexes = {CHOICE_PICK, 0, domain->words->count - 1};
    return domain_put_text(domain, domain->words->words[choose(self, &indexes)]);
}

/* ---- The strategy ---- */

static void *create(const struct strategy_setup *setup)
{
    struct hashset *inputs = private_alloc(setup->shared, sizeof *inputs);
    *inputs = hashset_create(setup->shared, STORE_VALID_INPUTS, VALID_INPUTS_CAPACITY);
    return inputs;
}

static struct strategy *join(const struct strategy_setup *setup, void *common, struct rng rng)
{
    struct rlcheck *self = shared_alloc(setup->shared, sizeof *self);
    *self = (struct rlcheck){.rng = rng, .inputs = common};
    self->strategy.source = (struct source){supply, .wants_spans = true};
    self->stream = stream_create(setup->shared, setup->max_choices, &self->rng);
    self->path = private_alloc(setup->shared, (WINDOW + setup->max_choices) * sizeof *self->path);
    self->path += WINDOW;
    self->visits = private_alloc(setup->shared, setup->max_choices * sizeof *self->visits);
    qtable_init(&self->table, setup->shared);
    return &self->strategy;
}

static void adopt(struct strategy *strategy, struct source *saved)
{
    struct rlcheck *self = (struct rlcheck *)strategy;
    self->saved = saved;
    self->depth = self->visit_count = 0;
    stream_load(&self->stream, NULL, 0);
}

static enum lineage start(struct strategy *strategy)
{
    adopt(strategy, NULL);
    return LINEAGE_FRESH;
}

/* The corpus does not steer this strategy. Once the set of inputs is full, any input that it lacks
 * counts as new. */
static bool observe(struct strategy *strategy, const struct observation *run)
{
    struct rlcheck *self = (struct rlcheck *)strategy;
    bool is_new = run->valid && !hashset_get(self->inputs, run->input_hash);
    if (is_new)
        hashset_put(self->inputs, run->input_hash, 0, 1);
    float reward = is_new ? REWARD_FOR_NEW : run->valid ? 0 : REWARD_FOR_INVALID;
    for (size_t i = 0; i < self->visit_count; i++)
        qtable_reward(&self->table, self->visits[i], reward);
    return observation_has_new_coverage(run);
}

const struct strategy_type strategy_rlcheck = {
    "rlcheck", "learns which choices give new valid inputs, without coverage",
    create,    join,
    start,     adopt,
    observe,   .wants_input_hash = true};
