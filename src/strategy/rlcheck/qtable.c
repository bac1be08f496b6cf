#include "strategy/rlcheck/qtable.h"

#include <stdatomic.h>
#include <string.h>

enum { FIRST_BUCKETS = 1 << 12 };

void qtable_init(struct qtable *table, struct shared *shared)
{
    *table = (struct qtable){shared_alloc(shared, QTABLE_STATES * sizeof *table->buckets),
                             .bucket_count = FIRST_BUCKETS, .action_count = 1};
    table->states = shared_alloc(shared, QTABLE_STATES * sizeof *table->states);
    table->actions = shared_alloc(shared, QTABLE_ACTIONS * sizeof *table->actions);
    table->drops = shared_drop_counter(shared, STORE_QTABLE);
}

static uint32_t drop(const struct qtable *table)
{
    ++*table->drops;
    return 0;
}

static uint32_t *bucket_of(const struct qtable *table, uint64_t key)
{
    return &table->buckets[key & (table->bucket_count - 1)];
}

static uint32_t link_state(struct qtable *table, uint32_t number)
{
    uint32_t *newest = bucket_of(table, table->states[number].key);
    table->states[number].older = *newest;
    atomic_signal_fence(memory_order_release);
    return *newest = number;
}

/* A worker that dies in here leaves some states to be learnt again. */
static void add_buckets(struct qtable *table)
{
    memset(table->buckets, 0, table->bucket_count * sizeof *table->buckets);
    table->bucket_count *= 4;
    for (uint32_t number = 1; number <= table->state_count; number++)
        link_state(table, number);
}

uint32_t qtable_state(struct qtable *table, uint64_t key)
{
    for (uint32_t at = *bucket_of(table, key), newer = QTABLE_STATES; at && at < newer;
         newer = at, at = table->states[at].older)
        if (table->states[at].key == key)
            return at;
    if (table->state_count >= QTABLE_STATES - 1)
        return drop(table);
    if (table->state_count > table->bucket_count / 4 && table->bucket_count < QTABLE_STATES)
        add_buckets(table);
    table->states[table->state_count + 1] = (struct qstate){key};
    return link_state(table, ++table->state_count);
}

static struct qvisit add_action(struct qtable *table, uint32_t number, uint32_t action)
{
    struct qstate *state = &table->states[number];
    uint32_t count = state->count;
    if (!(count & (count - 1))) {
        uint32_t first = table->action_count;
        if (first + MAX(2 * count, 1) > QTABLE_ACTIONS)
            return (struct qvisit){drop(table)};
        table->action_count += MAX(2 * count, 1);
        memcpy(table->actions + first, qtable_tried(table, number), count * sizeof *table->actions);
        atomic_signal_fence(memory_order_release);
        state->first = first;
    }
    qtable_tried(table, number)[count] = (struct qaction){.action = action};
    atomic_signal_fence(memory_order_release);
    return (struct qvisit){number, state->count++};
}

/* The search does not stop early, as that would be mispredicted. */
struct qvisit qtable_action(struct qtable *table, uint32_t state, uint32_t action)
{
    const struct qaction *tried = qtable_tried(table, state);
    uint32_t count = table->states[state].count;
    uint32_t index = count;
    for (uint32_t i = 0; i < count; i++)
        index = tried[i].action == action ? i : index;
    return index < count || !state ? (struct qvisit){state, index}
                                   : add_action(table, state, action);
}
