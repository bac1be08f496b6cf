#include "generators/grammar/table.h"

#include "base/memory.h"
#include "base/rng.h"

enum { FIRST_CAPACITY = 64 };

struct table_slot {
    uint64_t key;
    uint32_t number;
    bool is_used;
};

static struct table_slot *find(const struct table *table, uint64_t key)
{
    for (uint64_t at = rng_mix(key);; at++) {
        struct table_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->is_used || slot->key == key)
            return slot;
    }
}

static void grow(struct table *table)
{
    struct table old = *table;
    table->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
    table->slots = memory_zeroed(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].is_used)
            *find(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t *table_at(struct table *table, uint64_t key)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    struct table_slot *slot = find(table, key);
    table->count += !slot->is_used;
    slot->key = key;
    slot->is_used = true;
    return &slot->number;
}

void table_free(struct table *table)
{
    free(table->slots);
    *table = (struct table){0};
}
