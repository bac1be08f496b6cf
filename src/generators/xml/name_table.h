/* A number for each of a document's names, in a reversible generator's arena. Only the names'
 * hashes are kept. The zero value is empty. */
#ifndef BEDIV_GENERATORS_XML_NAME_TABLE_H
#define BEDIV_GENERATORS_XML_NAME_TABLE_H

#include "generators/reversible.h"

struct name_table {
    struct name_slot *slots;
    size_t count, capacity;
};

/* A name's number is 0 at first. The pointer lasts until the next call. */
size_t *name_table_at(struct name_table *table, struct reversible *owner, struct view name);
size_t name_table_get(const struct name_table *table, struct view name);

#endif
