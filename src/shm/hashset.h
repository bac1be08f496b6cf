/* A set of 64-bit hashes in shared memory, for any number of workers, with no locks.
 *
 * It is a chain of open-addressed tables, each four times the one before. New keys go into the
 * last table in use, and nothing ever moves. So a small set touches few pages, and there is no
 * rehash for a dying worker to leave half done. Every probe is bounded, so a table that a subject
 * has written over loses its keys, but holds up no one.
 *
 * A key's low bits are dropped, and in their place is a mark that the caller owns. */
#ifndef BEDIV_SHM_HASHSET_H
#define BEDIV_SHM_HASHSET_H

#include "shm/mapping.h"

#include <stdatomic.h>

enum { HASHSET_MARK_BITS = 10, HASHSET_MARK_MASK = (1 << HASHSET_MARK_BITS) - 1 };

struct hashset {
    struct hashset_header *header;
    _Atomic uint64_t *slots, *drops;
    unsigned levels;
};

/* The set holds at least `capacity` keys. */
struct hashset hashset_create(struct shared *shared, enum store store, size_t capacity);

void hashset_prefetch(const struct hashset *set, uint64_t key);

/* The key's mark, or 0 if it is absent. */
unsigned hashset_get(const struct hashset *set, uint64_t key);

/* Changes the key's mark from `expected` (0 to add the key) to `mark` (not 0), in one store. Fails
 * if the mark was something else, or the set is full, which is counted. */
bool hashset_put(const struct hashset *set, uint64_t key, unsigned expected, unsigned mark);

bool hashset_is_full(const struct hashset *set);

/* Steps through the keys from a cursor of 0. Each has its mark in its low bits; 0 is the end. */
uint64_t hashset_next(const struct hashset *set, size_t *cursor);

#endif
