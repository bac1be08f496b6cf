/* A trail is the list of choices that one way of parsing has made. Many ways share their beginnings
 * and their parts, so a trail is a rope: nothing, one leaf, or two trails joined. Joining takes
 * constant time. A trail is a number, and 0 is the empty one. */
#ifndef BEDIV_GENERATORS_GRAMMAR_PARSER_TRAIL_H
#define BEDIV_GENERATORS_GRAMMAR_PARSER_TRAIL_H

#include "generators/grammar/parser/symbols.h"

enum trail_kind {
    TRAIL_JOINED,
    TRAIL_CHOICE, /* the edge that was taken */
    TRAIL_LOOP,   /* the same */
    TRAIL_TOKEN,  /* the symbol whose text is drawn */
    TRAIL_EMPTY,  /* a node, for all the choices along its `empty_edges` (lookahead.h) */
    TRAIL_FINAL,  /* the same with `final_edges` */
};

enum { TRAIL_VALUE_BITS = 29 };

struct trails {
    LIST_OF(struct joint) joints; /* the trail with the number n is at n - 1 */
    bool are_unwanted;            /* nothing is kept */
    uint32_t *moves;              /* during a collection, for each joined trail: 0 if it is dead */
};

struct joint {
    uint32_t first, second;
};

static inline uint32_t trail_leaf(enum trail_kind kind, uint32_t value)
{
    return (uint32_t)kind << TRAIL_VALUE_BITS | value;
}

static inline uint32_t trail_join(struct trails *self, uint32_t first, uint32_t second)
{
    if (!first || !second || self->are_unwanted)
        return first ? first : second;
    return 1 + LIST_PUSH(self->joints, (struct joint){first, second});
}

/* A collection frees the trails that are no longer in use. Between the first two of these, call
 * trails_keep for each that is. Between the last two, call trails_update for each of the same. */
void trails_begin_collection(struct trails *self);
void trails_compact(struct trails *self);
void trails_end_collection(struct trails *self);

void trails_keep(struct trails *self, uint32_t *trail);
void trails_update(struct trails *self, uint32_t *trail);

/* Adds a trail's choices. Fails if they are far more than a text of that size should need. */
bool trails_write(const struct trails *self, uint32_t trail, const struct grammar *grammar,
                  const struct symbols *symbols, struct choices *choices);

#endif
