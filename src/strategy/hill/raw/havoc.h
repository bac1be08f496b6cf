/* Stacked random edits of bytes, like AFL's havoc stage and libFuzzer's mutators. `hill` uses them
 * for a case that is one draw of raw bytes, and so has no spans to go by. */
#ifndef BEDIV_STRATEGY_HILL_RAW_HAVOC_H
#define BEDIV_STRATEGY_HILL_RAW_HAVOC_H

#include "case/dictionary.h"
#include "inference/fields.h"
#include "strategy/hill/raw/auto_dictionary.h"
#include "strategy/hill/raw/byte_ranges.h"
#include "strategy/strategy.h"

enum havoc_kind {
    HAVOC_ERASE,
    HAVOC_INSERT,
    HAVOC_BYTE,
    HAVOC_NUMBER, /* an integer in binary, of either byte order */
    HAVOC_DIGITS, /* an integer in decimal */
    HAVOC_COPY,
    HAVOC_SPLICE,
    HAVOC_WORD,    /* from the user's dictionary */
    HAVOC_OPERAND, /* from the automatic dictionary */
    HAVOC_CUSTOM_CROSS,
    HAVOC_CUSTOM,
    HAVOC_KIND_COUNT
};

enum { MAX_PLANNED = 16 };

struct havoc {
    /* Set once. */
    struct rng *rng;
    const struct custom_mutator *custom; /* optional */
    struct auto_dictionary auto_dictionary;

    /* Set for each case. */
    enum havoc_kind kind; /* of the first edit, and of half of the rest */
    enum grain grain;
    unsigned count;    /* of edits */
    bool is_local;     /* whether the edits stay near the focus */
    uint32_t focus;    /* an offset: the parent's, and afterwards the child's */
    struct view donor; /* another input, to splice from */
    const struct dictionary *words;
    struct fields fields;                    /* the parent's, and afterwards the child's */
    struct replacement planned[MAX_PLANNED]; /* these are made first, in order */
    size_t planned_count;

    struct view word; /* the last dictionary word that was inserted, or empty */
};

/* Whether a kind may be used. A harness's custom mutator replaces all the built-in kinds. */
bool havoc_allows(const struct custom_mutator *custom, enum havoc_kind kind);

/* If so, all inputs must come from the harness's mutator, as it may rely on their form. */
static inline bool havoc_is_custom(const struct havoc *havoc)
{
    return havoc->custom && havoc->custom->mutate;
}

/* Edits `size` bytes in the domain's room, and returns their new size, which fits both. */
size_t havoc_apply(struct havoc *havoc, const struct domain *domain, size_t size);

#endif
