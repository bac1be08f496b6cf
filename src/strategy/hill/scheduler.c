#include "strategy/hill/scheduler.h"

#include "strategy/hill/ablation.h"
#include "strategy/hill/mutation.h"

/* Climbing has the most of these from an unevenness of ROUGH on, and the least up to SMOOTH. */
#define MOST_CLIMBING 0.66
#define LEAST_CLIMBING 0.066
#define ROUGH 0.45
#define SMOOTH 0.2
/* Its share also falls, to a tenth, once fewer than this share of its cases have a new trace. */
#define AMPLE_FRESHNESS 0.02F
#define FRESHNESS_RUNS 1024

enum {
    DOSES = 6,
    ONE_CLIMB_IN = 16, /* of the turns that could seek */
    FIRST_TURNS = 32,  /* these are blind, as nothing finds a shallow failure sooner */
};

static const struct leaning leanings[] = {{0},
                                          {.length = -1},
                                          {.length = 1},
                                          {.swarm = 1},
                                          {.echoes = true},
                                          {.swarm = 1, .length = 1},
                                          {1, 2, true},
                                          {.swarm = 1, .length = -1}};

/* Once coverage dries up, no yield tells the ways apart. Then these favour what finds failures:
 * cases that are fresh, long and lopsided. The first valid case is likeliest to be a small one. */
static const float *const favours[GOAL_COUNT][DECISION_COUNT] = {
    [GOAL_EXPLORE][DECIDE_STOCK] = (const float[STOCK_COUNT]){2, 2, 2, 1, 3, 2},
    [GOAL_EXPLORE][DECIDE_LEANING] = (const float[]){0.5F, 0.3F, 1, 1, 1, 1, 1.2F, 1},
    [GOAL_CLIMB][DECIDE_STOCK] = (const float[STOCK_COUNT]){[STOCK_ANY] = 1, [STOCK_VALID] = 3},
    [GOAL_SEEK][DECIDE_STOCK] = (const float[STOCK_COUNT]){[STOCK_ANY] = 1, [STOCK_FRESH] = 2},
    [GOAL_SEEK][DECIDE_DOSE] = (const float[DOSES]){1, 1},
    [GOAL_SEEK][DECIDE_LEANING] = (const float[LENGTH(leanings)]){0, 1},
};

static bool is_left_out(enum decision decision, unsigned option)
{
    if (decision == DECIDE_STOCK)
        return (option == STOCK_HINTS && WITHOUT(hints)) ||
               (option >= STOCK_FRESH && WITHOUT(fresh));
    if (decision != DECIDE_MUTATION)
        return false;
    if (option == MUTATE_SPLICE || option == MUTATE_INSERT_SPLICE)
        return WITHOUT(splices);
    if (option == MUTATE_ECHO)
        return WITHOUT(echoes);
    return (option > MUTATE_STRUCTURE && WITHOUT(spans)) ||
           (option <= MUTATE_STRUCTURE && WITHOUT(choices));
}

void effort_init(struct effort *effort, const struct custom_mutator *custom)
{
    static const unsigned options[DECISION_COUNT] = {
        STOCK_COUNT, MUTATION_COUNT, DOSES, 2, LENGTH(leanings), HAVOC_KIND_COUNT, GRAIN_COUNT};
    *effort = (struct effort){.climbing_share = (float)MOST_CLIMBING,
                              .freshness = 1,
                              .first_turns = WITHOUT(fresh) ? 0 : FIRST_TURNS};
    for (size_t goal = 0; goal < GOAL_COUNT; goal++) {
        for (enum decision decision = 0; decision < DECISION_COUNT; decision++) {
            struct bandit *bandit = &effort->bandits[goal][decision];
            bandit_init(bandit, favours[goal][decision], options[decision]);
            for (unsigned option = 0; option < options[decision]; option++)
                if (decision == DECIDE_HAVOC ? !havoc_allows(custom, option)
                                             : is_left_out(decision, option))
                    bandit_forbid(bandit, option);
        }
    }
}

void effort_adjust(struct effort *effort, double unevenness)
{
    double share = MOST_CLIMBING * (unevenness - SMOOTH) / (ROUGH - SMOOTH);
    effort->climbing_share = (float)MIN(MAX(share, LEAST_CLIMBING), MOST_CLIMBING);
}

static enum goal next_goal(const struct effort *effort, bool has_valid_case, struct rng *rng)
{
    if (effort->owed <= 0 && !WITHOUT(exploring))
        return GOAL_EXPLORE;
    if (!has_valid_case && !WITHOUT(seeking) && rng_below(rng, ONE_CLIMB_IN))
        return GOAL_SEEK;
    return WITHOUT(climbing) ? GOAL_EXPLORE : GOAL_CLIMB;
}

enum stock effort_start_turn(struct effort *effort, bool has_valid_case, struct rng *rng)
{
    effort->goal = next_goal(effort, has_valid_case, rng);
    effort->turn_reward = effort->turn_cost = 0;
    if (UNLIKELY(effort->first_turns)) {
        effort->first_turns--;
        effort->goal = GOAL_EXPLORE;
        effort->owed = 0;
        return effort->decided[DECIDE_STOCK] = STOCK_BLIND;
    }
    return effort->decided[DECIDE_STOCK] =
               bandit_pick(&effort->bandits[effort->goal][DECIDE_STOCK], rng);
}

/* The gains of the two pools are not of one scale, so they keep their shares. */
void effort_end_turn(struct effort *effort)
{
    if (effort->turn_cost > 0)
        bandit_reward(&effort->bandits[effort->goal][DECIDE_STOCK], effort->decided[DECIDE_STOCK],
                      effort->goal == GOAL_CLIMB ? 0 : effort->turn_reward, effort->turn_cost);
}

struct leaning effort_decide_leaning(struct effort *effort, struct rng *rng)
{
    struct leaning leaning = leanings[effort_decide(effort, DECIDE_LEANING, rng)];
    leaning.swarm *= rng_next(rng);
    leaning.echoes &= !WITHOUT(echoes);
    return WITHOUT(leanings) ? leanings[0] : leaning;
}

void effort_reward(struct effort *effort, float reward, float cost, bool is_new)
{
    for (; effort->open; effort->open &= effort->open - 1) {
        int decision = __builtin_ctz(effort->open);
        bandit_reward(&effort->bandits[effort->goal][decision], effort->decided[decision], reward,
                      cost);
    }
    effort->turn_reward += reward;
    effort->turn_cost += cost;
    if (effort->goal == GOAL_CLIMB)
        effort->freshness += (MAX((float)is_new, 1e-6F) - effort->freshness) / FRESHNESS_RUNS;
    float share = effort->climbing_share * MIN(MAX(effort->freshness / AMPLE_FRESHNESS, 0.1F), 1);
    effort->owed += cost * (share - (float)(effort->goal != GOAL_EXPLORE));
}
