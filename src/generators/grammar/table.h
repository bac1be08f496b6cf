/* A hash table from 64-bit hashes to numbers, which grows on the heap. It keeps only the hashes, so
 * two things with one hash count as the same. The zero value is empty. */
#ifndef BEDIV_GENERATORS_GRAMMAR_TABLE_H
#define BEDIV_GENERATORS_GRAMMAR_TABLE_H

#include "base/base.h"

struct table {
    struct table_slot *slots;
    size_t count, capacity;
};

/* The number for a key, which is 0 at first. The pointer lasts until the next call. */
uint32_t *table_at(struct table *table, uint64_t key);

void table_free(struct table *table);

#endif
