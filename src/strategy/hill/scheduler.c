#include "strategy/hill/scheduler.h"

#include "strategy/hill/ablation.h"
#include "strategy/hill/mutation.h"

/* Climbing's share of the cost rises with the unevenness: from the minimum near LOW_UNEVENNESS to
 * the maximum at HIGH_UNEVENNESS. */
#define MAX_CLIMB_SHARE 0.66
#define MIN_CLIMB_SHARE 0.066
#define HIGH_UNEVENNESS 0.45
#define LOW_UNEVENNESS 0.2
/* The share also falls, by up to ten times, once its rate of new traces is below this. */
#define GOOD_NEW_TRACE_RATE 0.02F
#define NEW_TRACE_RATE_RUNS 1024
#define AIM_SHARE 0.8F
#define IDLE_SHARE 0x1p-5F /* of its usual one, for a source that has long had nothing to offer */
#define RAW_FRESH_SHARE 0.05F /* of the share that a generator's fresh cases have */

enum {
    STACK_SIZES = 6,
    REFUSALS_TO_IDLE = 64,
    SHORTEST_BATCH = 3,
    LONGEST_BATCH = 12,
    COST_OF_BATCH = 24000,
    BATCHES_PER_LENGTHENING = 1024,
    ONE_CLIMB_IN = 16,    /* of climbing's batches, while no case is valid */
    WARM_UP_BATCHES = 32, /* these are unspanned, as nothing finds a shallow failure sooner */
};

static const struct bias biases[] = {{0},
                                     {.length = -1},
                                     {.length = 1},
                                     {.swarm = 1},
                                     {.echoes = true},
                                     {.swarm = 1, .length = 1},
                                     {1, 2, true},
                                     {.swarm = 1, .length = -1}};

/* A source that has nothing to offer gives its turn to the others. A user's objectives get the
 * most. */
static const float explore_shares[PARENT_SOURCE_COUNT] = {[PARENT_ANY] = 2,
                                                          [PARENT_VALID] = 2,
                                                          [PARENT_NEWEST] = 2,
                                                          [PARENT_EVENT] = 8,
                                                          [PARENT_SIZED] = 3,
                                                          [PARENT_INPUT_TO_STATE] = 1.5F,
                                                          [PARENT_COLOURISED] = 0.75F,
                                                          [PARENT_DISTANCE] = 0.5F,
                                                          [PARENT_DEPTH] = 0.2F,
                                                          [PARENT_MAXIMUM] = 6,
                                                          [PARENT_TRIMMING] = 1,
                                                          [PARENT_FIELDS] = 0.5F,
                                                          [PARENT_ALLOCATIONS] = 2,
                                                          [PARENT_FED] = 4,
                                                          [PARENT_NONE] = 3,
                                                          [PARENT_NONE_UNSPANNED] = 2};

static const float other_draws_shares[] = {15, 1};

/* Once new coverage is rare, the arms' yields are all alike and these shares decide. They favour
 * what finds failures: fresh cases, with long loops and swarms. The first valid case is likeliest
 * to be a small one, so that goal uses few edits and short loops. */
static const float *const base_shares[GOAL_COUNT][DECISION_COUNT] = {
    [GOAL_EXPLORE][DECIDE_PARENT] = explore_shares,
    [GOAL_EXPLORE][DECIDE_BIAS] = (const float[]){0.5F, 0.3F, 1, 1, 1, 1, 1.2F, 1},
    [GOAL_EXPLORE][DECIDE_OTHER_DRAWS] = other_draws_shares,
    [GOAL_CLIMB][DECIDE_OTHER_DRAWS] = other_draws_shares,
    [GOAL_CLIMB][DECIDE_PARENT] =
        (const float[PARENT_SOURCE_COUNT]){[PARENT_ANY] = 1, [PARENT_VALID] = 3},
    [GOAL_AIM][DECIDE_OTHER_DRAWS] = other_draws_shares,
    [GOAL_AIM][DECIDE_PARENT] = (const float[PARENT_SOURCE_COUNT]){[PARENT_ANY] = 6,
                                                                   [PARENT_INPUT_TO_STATE] = 1,
                                                                   [PARENT_COLOURISED] = 0.5F,
                                                                   [PARENT_DISTANCE] = 1.5F},
    [GOAL_SEEK][DECIDE_PARENT] =
        (const float[PARENT_SOURCE_COUNT]){[PARENT_ANY] = 1, [PARENT_NONE] = 2},
    [GOAL_SEEK][DECIDE_STACK_SIZE] = (const float[STACK_SIZES]){1, 1},
    [GOAL_SEEK][DECIDE_BIAS] = (const float[LENGTH(biases)]){0, 1},
};

static bool is_source_ablated(enum parent_source source)
{
    const bool is_ablated[PARENT_SOURCE_COUNT] = {[PARENT_SIZED] = WITHOUT(sizes),
                                                  [PARENT_INPUT_TO_STATE] = WITHOUT(input_to_state),
                                                  [PARENT_COLOURISED] = WITHOUT(input_to_state) ||
                                                                        WITHOUT(colourising),
                                                  [PARENT_DISTANCE] = WITHOUT(distances),
                                                  [PARENT_DEPTH] = WITHOUT(depths),
                                                  [PARENT_TRIMMING] = WITHOUT(trimming),
                                                  [PARENT_FIELDS] = WITHOUT(fields),
                                                  [PARENT_NONE] = WITHOUT(fresh),
                                                  [PARENT_NONE_UNSPANNED] = WITHOUT(fresh)};
    return is_ablated[source];
}

static bool is_ablated(enum decision decision, unsigned arm)
{
    if (decision == DECIDE_PARENT)
        return is_source_ablated(arm);
    if (decision != DECIDE_MUTATION)
        return false;
    if (arm == MUTATE_SPLICE || arm == MUTATE_INSERT_SPLICE)
        return WITHOUT(splices);
    if (arm == MUTATE_ECHO)
        return WITHOUT(echoes);
    return arm > MUTATE_STRUCTURE && WITHOUT(spans);
}

void scheduler_init(struct scheduler *self, const struct custom_mutator *custom, struct rng *rng)
{
    static const unsigned arm_counts[DECISION_COUNT] = {
        PARENT_SOURCE_COUNT, MUTATION_COUNT, STACK_SIZES, 2, LENGTH(biases),
        HAVOC_KIND_COUNT,    GRAIN_COUNT,    2,           2};
    *self = (struct scheduler){rng, .climb_share = (float)MAX_CLIMB_SHARE, .new_trace_rate = 1,
                               .warm_up_batches = WITHOUT(fresh) ? 0 : WARM_UP_BATCHES};
    for (size_t goal = 0; goal < GOAL_COUNT; goal++) {
        for (enum decision decision = 0; decision < DECISION_COUNT; decision++) {
            struct bandit *bandit = &self->bandits[goal][decision];
            bandit_init(bandit, base_shares[goal][decision], arm_counts[decision]);
            for (unsigned arm = 0; arm < arm_counts[decision]; arm++)
                if (decision == DECIDE_HAVOC ? !havoc_allows(custom, arm)
                                             : is_ablated(decision, arm))
                    bandit_disable(bandit, arm);
        }
    }
}

void scheduler_adjust(struct scheduler *self, double unevenness)
{
    double share =
        MAX_CLIMB_SHARE * (unevenness - LOW_UNEVENNESS) / (HIGH_UNEVENNESS - LOW_UNEVENNESS);
    self->climb_share = (float)MIN(MAX(share, MIN_CLIMB_SHARE), MAX_CLIMB_SHARE);
}

static enum goal next_goal(const struct scheduler *self, bool has_valid_case)
{
    if (UNLIKELY(self->has_aim) && self->aim_credit >= 0)
        return GOAL_AIM;
    if (self->climb_credit <= 0 && !WITHOUT(exploring))
        return GOAL_EXPLORE;
    if (!has_valid_case && !WITHOUT(seeking) && rng_below(self->rng, ONE_CLIMB_IN))
        return self->is_raw ? GOAL_EXPLORE : GOAL_SEEK;
    return WITHOUT(climbing) ? GOAL_EXPLORE : GOAL_CLIMB;
}

static void end_decisions(struct scheduler *self)
{
    for (; self->made; self->made &= self->made - 1) {
        int decision = __builtin_ctz(self->made);
        bandit_reward(&self->bandits[self->goal][decision], self->decided[decision],
                      self->made_reward, self->made_cost);
    }
    self->made_reward = self->made_cost = 0;
}

static enum parent_source pick_source(struct scheduler *self)
{
    return self->decided[DECIDE_PARENT] =
               bandit_pick(&self->bandits[self->goal][DECIDE_PARENT], self->rng);
}

enum parent_source scheduler_start_batch(struct scheduler *self, bool has_valid_case)
{
    /* The scores of the two pools are on different scales, so when climbing the choice between them
     * gets no reward, and they keep their base shares. */
    if (self->batch_cost > 0)
        bandit_reward(&self->bandits[self->goal][DECIDE_PARENT], self->decided[DECIDE_PARENT],
                      self->goal == GOAL_CLIMB ? 0 : self->batch_reward, self->batch_cost);
    end_decisions(self);
    self->goal = next_goal(self, has_valid_case);
    self->batch_reward = self->batch_cost = 0;
    self->batches++;
    if (UNLIKELY(self->warm_up_batches)) {
        self->warm_up_batches--;
        self->goal = GOAL_EXPLORE;
        self->climb_credit = 0;
        return self->decided[DECIDE_PARENT] = PARENT_NONE_UNSPANNED;
    }
    return pick_source(self);
}

static void scale_share(struct scheduler *self, enum parent_source source, float factor)
{
    struct bandit *bandit = &self->bandits[GOAL_EXPLORE][DECIDE_PARENT];
    bandit->base_shares[source] *= factor;
    bandit_update(bandit);
}

void scheduler_expect_raw(struct scheduler *self)
{
    self->is_raw = true;
    scale_share(self, PARENT_NONE, RAW_FRESH_SHARE);
    scale_share(self, PARENT_NONE_UNSPANNED, RAW_FRESH_SHARE);
}

/* Most sources never have anything to offer for a given subject, and are then seldom asked. */
enum parent_source scheduler_pick_again(struct scheduler *self)
{
    enum parent_source source = self->decided[DECIDE_PARENT];
    if (self->goal == GOAL_EXPLORE && self->refusals[source] < REFUSALS_TO_IDLE &&
        ++self->refusals[source] == REFUSALS_TO_IDLE)
        scale_share(self, source, IDLE_SHARE);
    return pick_source(self);
}

void scheduler_note_offer(struct scheduler *self, enum parent_source source)
{
    if (self->refusals[source] == REFUSALS_TO_IDLE)
        scale_share(self, source, 1 / IDLE_SHARE);
    self->refusals[source] = 0;
}

size_t scheduler_batch_size(const struct scheduler *self, float mean_cost)
{
    size_t longest = MIN(SHORTEST_BATCH + self->batches / BATCHES_PER_LENGTHENING, LONGEST_BATCH);
    return MIN(MAX((size_t)(COST_OF_BATCH / mean_cost), SHORTEST_BATCH), longest);
}

struct bias scheduler_decide_bias(struct scheduler *self)
{
    struct bias bias = biases[scheduler_decide(self, DECIDE_BIAS)];
    bias.swarm *= rng_next(self->rng);
    bias.echoes &= !WITHOUT(echoes);
    return WITHOUT(bias) ? biases[0] : bias;
}

void scheduler_reward(struct scheduler *self, float reward, float cost, bool has_new_trace)
{
    self->batch_reward += reward;
    self->batch_cost += cost;
    self->made_reward += reward;
    self->made_cost += cost;
    if (cost * SHORTEST_BATCH > COST_OF_BATCH)
        end_decisions(self);
    if (UNLIKELY(self->has_aim)) {
        self->aim_credit += cost * (AIM_SHARE - (float)(self->goal == GOAL_AIM));
        if (self->goal == GOAL_AIM)
            return;
    }
    if (self->goal == GOAL_CLIMB)
        self->new_trace_rate +=
            (MAX((float)has_new_trace, 1e-6F) - self->new_trace_rate) / NEW_TRACE_RATE_RUNS;
    float share = self->climb_share * MIN(MAX(self->new_trace_rate / GOOD_NEW_TRACE_RATE, 0.1F), 1);
    self->climb_credit += cost * (share - (float)(self->goal != GOAL_EXPLORE));
}
