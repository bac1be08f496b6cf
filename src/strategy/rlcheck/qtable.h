/* RLCheck's table: for each state, the mean reward of each action that has been tried in it. Most
 * states are seen once, so a state holds a list of its actions. A full table takes in no more. */
#ifndef BEDIV_STRATEGY_RLCHECK_QTABLE_H
#define BEDIV_STRATEGY_RLCHECK_QTABLE_H

#include "shm/mapping.h"

/* States and actions are numbered from 1. A list goes from newer to older, so it always ends. */
struct qtable {
    uint32_t *buckets;
    struct qstate {
        uint64_t key;
        uint32_t older, newest_action;
    } * states;
    struct qaction {
        float value;
        uint32_t visits, action, older;
    } * actions;
    uint32_t state_count, action_count;
    _Atomic uint64_t *drops;
};

/* The table itself must be in shared memory. */
void qtable_init(struct qtable *table, struct shared *shared);

/* These add what is missing, and return 0 if there is no room for it. */
uint32_t qtable_state(struct qtable *table, uint64_t key);
uint32_t qtable_action(struct qtable *table, uint32_t state, uint32_t action);

/* Steps through the numbers of a state's actions. Pass 0 at first; it returns 0 at the end. */
static inline uint32_t qtable_next(const struct qtable *table, uint32_t state, uint32_t previous)
{
    uint32_t at = previous ? table->actions[previous].older : table->states[state].newest_action;
    return at < (previous ? previous : QTABLE_ACTIONS) ? at : 0;
}

/* `number` is as from qtable_action. */
void qtable_reward(struct qtable *table, uint32_t number, float reward);

#endif
