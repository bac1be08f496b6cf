#include "strategy/rlcheck/qtable.h"

#include <stdatomic.h>

enum { BUCKETS = QTABLE_STATES / 2 };

void qtable_init(struct qtable *table, struct shared *shared)
{
    *table = (struct qtable){shared_alloc(shared, BUCKETS * sizeof *table->buckets)};
    table->states = shared_alloc(shared, QTABLE_STATES * sizeof *table->states);
    table->actions = shared_alloc(shared, QTABLE_ACTIONS * sizeof *table->actions);
    table->drops = shared_drop_counter(shared, STORE_QTABLE);
}

static uint32_t drop(const struct qtable *table)
{
    ++*table->drops;
    return 0;
}

uint32_t qtable_state(struct qtable *table, uint64_t key)
{
    uint32_t *newest = &table->buckets[key % BUCKETS];
    for (uint32_t at = *newest, newer = QTABLE_STATES; at && at < newer;
         newer = at, at = table->states[at].older)
        if (table->states[at].key == key)
            return at;
    if (table->state_count >= QTABLE_STATES - 1)
        return drop(table);
    uint32_t number = ++table->state_count;
    table->states[number] = (struct qstate){key, *newest};
    atomic_signal_fence(memory_order_release);
    return *newest = number;
}

uint32_t qtable_action(struct qtable *table, uint32_t state, uint32_t action)
{
    for (uint32_t at = 0; (at = qtable_next(table, state, at));)
        if (table->actions[at].action == action)
            return at;
    if (!state)
        return 0;
    if (table->action_count >= QTABLE_ACTIONS - 1)
        return drop(table);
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
