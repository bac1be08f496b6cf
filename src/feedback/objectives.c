#include "feedback/objectives.h"

#include <stdatomic.h>

enum { MOST_OF_COMPARISONS = 1 << 16, MOST_PROBES = 256 };

/* The slot that has the key, or else the free one where it belongs; or NULL. */
static _Atomic uint32_t *slot_of(struct objectives *self, uint64_t key, struct objective **found)
{
    *found = NULL;
    for (size_t i = 0; i < MOST_PROBES; i++) {
        _Atomic uint32_t *slot = &self->slots[(key + i) % OBJECTIVE_SLOTS];
        uint32_t number = *slot;
        if (number && self->items[(number - 1) % OBJECTIVE_LIMIT].key == key)
            *found = &self->items[(number - 1) % OBJECTIVE_LIMIT];
        if (!number || *found)
            return slot;
    }
    return NULL;
}

struct objective *objectives_find(struct objectives *self, uint64_t key)
{
    struct objective *found = NULL;
    slot_of(self, key, &found);
    return found;
}

/* A worker that loses the race for a slot leaves an objective that nothing leads to. */
struct objective *objectives_add(struct objectives *self, const struct signal *signal)
{
    bool is_users = objective_is_users(signal->kind);
    for (;;) {
        struct objective *found = NULL;
        _Atomic uint32_t *slot = slot_of(self, signal->key, &found);
        if (found || !slot || self->count >= OBJECTIVE_LIMIT - MAX_JOBS ||
            (!is_users && self->of_comparisons >= MOST_OF_COMPARISONS))
            return found;
        self->of_comparisons += !is_users;
        uint32_t number = self->count++ % OBJECTIVE_LIMIT;
        self->items[number] =
            (struct objective){signal->key, 0, signal->source, (uint8_t)signal->kind};
        if (atomic_compare_exchange_strong(slot, &(uint32_t){0}, number + 1))
            return &self->items[number];
    }
}
