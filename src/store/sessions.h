/* The list of starts in stats.json. Each has a random ID and its own part of the totals, so that a
 * merge counts it once, however many folders it has reached. A list is kept as the text between its
 * brackets. */
#ifndef BEDIV_STORE_SESSIONS_H
#define BEDIV_STORE_SESSIONS_H

#include "store/stats.h"

void starts_add(struct text *list, struct view item);
void starts_add_current(struct text *list, uint64_t id, const struct stats *stats,
                        const struct stats *before, const struct findings *findings);

/* Adds those of a sound stats.json. One that lists none is a single start. */
void starts_recall(struct text *list, struct view json);

#endif
