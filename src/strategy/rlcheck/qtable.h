/* RLCheck's table: for each state, the mean reward of each action that has been tried in it. Most
 * states are seen once, so a state holds only those actions, side by side. A full table takes in no
 * more. */
#ifndef BEDIV_STRATEGY_RLCHECK_QTABLE_H
#define BEDIV_STRATEGY_RLCHECK_QTABLE_H

#include "shm/mapping.h"

/* States are numbered from 1, and state 0 never has an action. A bucket's list goes from newer to
 * older, so it always ends. */
struct qtable {
    uint32_t *buckets;
    struct qstate {
        uint64_t key;
        uint32_t older;
        uint32_t first, count; /* of its actions, which move when they pass a power of two */
    } * states;
    struct qaction {
        float value;
        uint32_t visits, action;
    } * actions;
    uint32_t bucket_count; /* it grows with the states, so that a small table stays in the cache */
    uint32_t state_count, action_count;
    _Atomic uint64_t *drops;
};

/* An action's place among those of its state. */
struct qvisit {
    uint32_t state, index;
};

/* The table itself must be in shared memory. */
void qtable_init(struct qtable *table, struct shared *shared);

/* These add what is missing, and give state 0 if there is no room for it. */
uint32_t qtable_state(struct qtable *table, uint64_t key);
struct qvisit qtable_action(struct qtable *table, uint32_t state, uint32_t action);

static inline struct qaction *qtable_tried(const struct qtable *table, uint32_t state)
{
    return &table->actions[table->states[state].first % QTABLE_ACTIONS];
}

static inline void qtable_reward(const struct qtable *table, struct qvisit visit, float reward)
{
    struct qaction *action = qtable_tried(table, visit.state) + visit.index;
    action->visits += action->visits < UINT32_MAX;
    action->value += (reward - action->value) / (float)action->visits;
}

#endif
