#include "shm/hashset.h"

enum {
    FIRST_LEVEL_BITS = 14,
    MAX_LEVELS = 10,
    /* At a table's highest load, a probe is this long with a chance of about e^-97. So the bound is
     * met only in a table that has been written over. */
    LONGEST_PROBE = 1024,
};

/* A word with no mark is no key, and ends a probe. Unlike an empty slot, it is never replaced. */
#define SEALED ((uint64_t)1 << HASHSET_MARK_BITS)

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

static unsigned mark_of(uint64_t word)
{
    return word & HASHSET_MARK_MASK;
}

/* The slot at which the search of one table ends, and its word: the key's, 0 or a seal. A search
 * that reaches the bound ends as at a seal. */
static inline _Atomic uint64_t *probe(const struct hashset *set, unsigned level, uint64_t key,
                                      uint64_t *word)
{
    _Atomic uint64_t *table = set->slots + level_start(level);
    size_t mask = level_size(level) - 1;
    size_t home = home_of(key, level);
    for (size_t at = home; at < home + LONGEST_PROBE; at++) {
        *word = atomic_load_explicit(&table[at & mask], memory_order_relaxed);
        if (holds(*word, key) || !mark_of(*word))
            return &table[at & mask];
    }
    *word = SEALED;
    return &table[home];
}

/* The same over all tables up to `last`. */
static inline _Atomic uint64_t *find(const struct hashset *set, unsigned last, uint64_t key,
                                     uint64_t *word)
{
    for (unsigned level = 0;; level++) {
        _Atomic uint64_t *slot = probe(set, level, key, word);
        if (mark_of(*word) || level == last)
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
    return mark_of(word);
}

/* Has new keys go into the next table, unless they go into a later one already. */
static void close_table(const struct hashset *set, unsigned level)
{
    if (set->header->level == level)
        atomic_compare_exchange_strong(&set->header->level, &level, level + 1);
}

/* One worker may still be adding a key to a table while another, which has seen that table close,
 * adds the same key to the next. So an insertion seals the empty slot at which it leaves each
 * closed table. Both then contend for that one slot, and the loser sees what the winner did. */
static bool insert(const struct hashset *set, uint64_t entry)
{
    for (unsigned level = 0; level < set->levels;) {
        uint64_t word = 0;
        _Atomic uint64_t *slot = probe(set, level, entry, &word);
        bool takes_key = !word && level >= set->header->level;
        if (mark_of(word))
            return false;
        if (!word && !atomic_compare_exchange_strong(slot, &word, takes_key ? entry : SEALED))
            continue;
        if (!takes_key || ++set->header->used[level] >= keys_in(level_size(level)))
            close_table(set, level);
        if (takes_key)
            return true;
        level++;
    }
    ++*set->drops;
    return false;
}

bool hashset_put(const struct hashset *set, uint64_t key, unsigned expected, unsigned mark)
{
    uint64_t entry = (key & ~(uint64_t)HASHSET_MARK_MASK) | mark;
    if (!expected)
        return insert(set, entry);
    unsigned level = set->header->level;
    uint64_t word = 0;
    _Atomic uint64_t *slot = find(set, MIN(level, set->levels - 1), key, &word);
    return mark_of(word) == expected && atomic_compare_exchange_strong(slot, &word, entry);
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
    while (!mark_of(word) && *cursor < end)
        word = atomic_load_explicit(&set->slots[(*cursor)++], memory_order_relaxed);
    return mark_of(word) ? word : 0;
}
