/* Finds the known word that is nearest to a mistyped one. */
#ifndef BEDIV_BASE_SPELLING_H
#define BEDIV_BASE_SPELLING_H

#include "base/view.h"

struct spelling {
    struct view typed;
    const char *best; /* NULL until a word has been considered */
    size_t distance;
};

struct spelling spelling_start(struct view typed);
void spelling_consider(struct spelling *spelling, const char *word);

#endif
