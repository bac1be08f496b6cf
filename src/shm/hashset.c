#include "shm/hashset.h"

enum { FIRST_LEVEL_BITS = 14, MAX_LEVELS = 10 };

struct hashset_header {
    _Atomic unsigned level; /* the table that takes new keys; `levels` once all are full */
    _Atomic size_t used[MAX_LEVELS];
};

static size_t level_size(unsigned level)
{
    return (size_t)1 << (FIRST_LEVEL_BITS + 2 * level);
}

static size_t level_start(unsigned level)
{
    return (level_size(level) - level_size(0)) / 3;
}

/* Linear probing stays within a cache line or two up to this load. */
static size_t keys_in(size_t slots)
{
    return slots / 8 * 5;
}

struct hashset hashset_create(struct shared *shared, enum store store, size_t capacity)
{
    struct hashset set = {.drops = shared_drop_counter(shared, store), .levels = 1};
    while (set.levels < MAX_LEVELS && keys_in(level_start(set.levels)) < capacity)
        set.levels++;
    set.header = shared_alloc(shared, sizeof *set.header);
    set.slots = shared_alloc(shared, level_start(set.levels) * sizeof *set.slots);
    return set;
}

static bool holds(uint64_t word, uint64_t key)
{
    return (word ^ key) >> HASHSET_MARK_BITS == 0;
}

static size_t home_of(uint64_t key, unsigned level)
{
    return key >> HASHSET_MARK_BITS & (level_size(level) - 1);
}

/* The slot that holds the key in one table, or the empty slot where it would go. */
static _Atomic uint64_t *probe(const struct hashset *set, unsigned level, uint64_t key,
                               uint64_t *word)
{
    _Atomic uint64_t *table = set->slots + level_start(level);
    size_t mask = level_size(level) - 1;
    for (size_t at = home_of(key, level);; at = (at + 1) & mask) {
        *word = atomic_load_explicit(&table[at], memory_order_relaxed);
        if (!*word || holds(*word, key))
            return &table[at];
    }
}

/* The same over all tables up to `last`. */
static _Atomic uint64_t *find(const struct hashset *set, unsigned last, uint64_t key,
                              uint64_t *word)
{
    for (unsigned level = 0;; level++) {
        _Atomic uint64_t *slot = probe(set, level, key, word);
        if (*word || level == last)
            return slot;
    }
}

void hashset_prefetch(const struct hashset *set, uint64_t key)
{
    unsigned last = set->header->level;
    for (unsigned level = 0; level <= last && level < set->levels; level++)
        __builtin_prefetch(set->slots + level_start(level) + home_of(key, level));
}

unsigned hashset_get(const struct hashset *set, uint64_t key)
{
    unsigned level = set->header->level;
    uint64_t word = 0;
    if (level > 1)
        hashset_prefetch(set, key);
    find(set, MIN(level, set->levels - 1), key, &word);
    return word & HASHSET_MARK_MASK;
}

bool hashset_put(const struct hashset *set, uint64_t key, unsigned expected, unsigned mark)
{
    for (;;) {
        unsigned level = set->header->level;
        uint64_t word = 0;
        _Atomic uint64_t *slot = find(set, MIN(level, set->levels - 1), key, &word);
        if ((word & HASHSET_MARK_MASK) != expected)
            return false;
        if (!expected && level >= set->levels) {
            ++*set->drops;
            return false;
        }
        if (!atomic_compare_exchange_strong(slot, &word,
                                            (key & ~(uint64_t)HASHSET_MARK_MASK) | mark))
            continue;
        if (!expected && ++set->header->used[level] >= keys_in(level_size(level)))
            atomic_compare_exchange_strong(&set->header->level, &level, level + 1);
        return true;
    }
}

bool hashset_is_full(const struct hashset *set)
{
    return set->header->level >= set->levels;
}

uint64_t hashset_next(const struct hashset *set, size_t *cursor)
{
    unsigned level = set->header->level;
    size_t end = level_start(MIN(level, set->levels - 1) + 1);
    uint64_t word = 0;
    while (!word && *cursor < end)
        word = atomic_load_explicit(&set->slots[(*cursor)++], memory_order_relaxed);
    return word;
}
