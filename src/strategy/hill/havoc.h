/* The mutations of `hill` for a case that is one draw of raw bytes, and so has no spans to go by.
 */
#ifndef BEDIV_STRATEGY_HILL_HAVOC_H
#define BEDIV_STRATEGY_HILL_HAVOC_H

#include "case/dictionary.h"
#include "strategy/hill/auto_dictionary.h"
#include "strategy/hill/byte_ranges.h"
#include "strategy/strategy.h"

enum havoc_kind {
    HAVOC_ERASE,
    HAVOC_INSERT,
    HAVOC_BYTE,
    HAVOC_NUMBER, /* in binary */
    HAVOC_DIGITS,
    HAVOC_COPY,
    HAVOC_SPLICE,
    HAVOC_WORD,
    HAVOC_OPERAND,
    HAVOC_CUSTOM_CROSS,
    HAVOC_CUSTOM,
    HAVOC_KIND_COUNT
};

struct havoc {
    /* Set once. */
    struct rng *rng;
    const struct custom_mutator *custom; /* optional */
    struct lexicon lexicon;

    /* Set for each case. */
    enum havoc_kind kind; /* of the first edit, and of half of the rest */
    enum grain grain;
    unsigned count;
    bool is_local;
    uint32_t focus; /* an offset: the parent's, and afterwards the child's */
    struct view mate;
    const struct dictionary *words;

    struct view word; /* the last that was put in, or empty */
};

/* Whether the custom mutator allows a kind. */
bool havoc_allows(const struct custom_mutator *custom, enum havoc_kind kind);

/* Edits `size` bytes in the domain's room, and returns their new size, which fits both. */
size_t havoc_apply(struct havoc *havoc, const struct domain *domain, size_t size);

#endif
