#include "strategy/qtable.h"

#include <stdatomic.h>

enum { BUCKETS = 1 << 21, STATE_LIMIT = 1 << 22, ACTION_LIMIT = 1 << 23 }; /* 200 MiB in all */

struct qstate {
    uint64_t key;
    uint32_t older, newest_action;
};

void qtable_init(struct qtable *table, struct shared *shared)
{
    *table = (struct qtable){shared_alloc(shared, BUCKETS * sizeof *table->buckets)};
    table->states = shared_alloc(shared, STATE_LIMIT * sizeof *table->states);
    table->actions = shared_alloc(shared, ACTION_LIMIT * sizeof *table->actions);
}

uint32_t qtable_state(struct qtable *table, uint64_t key)
{
    uint32_t *newest = &table->buckets[key % BUCKETS];
    for (uint32_t at = *newest, newer = STATE_LIMIT; at && at < newer;
         newer = at, at = table->states[at].older)
        if (table->states[at].key == key)
            return at;
    if (table->state_count >= STATE_LIMIT - 1)
        return 0;
    uint32_t number = ++table->state_count;
    table->states[number] = (struct qstate){key, *newest};
    atomic_signal_fence(memory_order_release);
    return *newest = number;
}

const struct qaction *qtable_next(const struct qtable *table, uint32_t state,
                                  const struct qaction *previous)
{
    uint32_t at = previous ? previous->older : table->states[state].newest_action;
    return at && at < (previous ? previous - table->actions : ACTION_LIMIT) ? &table->actions[at]
                                                                            : NULL;
}

uint32_t qtable_action(struct qtable *table, uint32_t state, uint32_t action)
{
    for (const struct qaction *each = NULL; (each = qtable_next(table, state, each));)
        if (each->action == action)
            return (uint32_t)(each - table->actions);
    if (!state || table->action_count >= ACTION_LIMIT - 1)
        return 0;
    uint32_t *newest = &table->states[state].newest_action;
    uint32_t number = ++table->action_count;
    table->actions[number] = (struct qaction){.action = action, .older = *newest};
    atomic_signal_fence(memory_order_release);
    return *newest = number;
}

void qtable_reward(struct qtable *table, uint32_t number, float reward)
{
    struct qaction *action = &table->actions[number];
    action->visits += action->visits < UINT32_MAX;
    action->value += (reward - action->value) / (float)action->visits;
}
