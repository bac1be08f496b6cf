#include "generators/xml/name_table.h"

#include "base/hash.h"

enum { FIRST_CAPACITY = 32 };

struct name_slot {
    uint64_t key; /* 0 if it is free */
    size_t number;
};

static uint64_t key_of(struct view name)
{
    return hash_bytes(name.data, name.size, 0) | UINT64_C(1) << 63;
}

static struct name_slot *find(const struct name_table *table, uint64_t key)
{
    for (uint64_t at = key;; at++) {
        struct name_slot *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

static void grow(struct name_table *table, struct reversible *owner)
{
    struct name_table old = *table;
    table->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
    size_t size = table->capacity * sizeof *table->slots;
    table->slots = memset(reversible_take(owner, size), 0, size);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find(table, old.slots[i].key) = old.slots[i];
}

size_t *name_table_at(struct name_table *table, struct reversible *owner, struct view name)
{
    if (2 * table->count >= table->capacity)
        grow(table, owner);
    uint64_t key = key_of(name);
    struct name_slot *slot = find(table, key);
    table->count += !slot->key;
    slot->key = key;
    return &slot->number;
}

size_t name_table_get(const struct name_table *table, struct view name)
{
    return table->capacity ? find(table, key_of(name))->number : 0;
}
