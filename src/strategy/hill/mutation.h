/* The structural and value mutations of `hill`. A mutation picks places in the parent and adds
 * edits to an edit_replay, which carries them out as the generator draws. */
#ifndef BEDIV_STRATEGY_HILL_MUTATION_H
#define BEDIV_STRATEGY_HILL_MUTATION_H

#include "strategy/hill/edit_replay.h"

/* The order matters, as the code tests ranges: mutations of choices, of spans, and then of
 * loops. */
enum mutation {
    MUTATE_VALUE,         /* redraws or nudges a value choice */
    MUTATE_ECHO,          /* sets a value choice to another of the case's values */
    MUTATE_STRUCTURE,     /* redraws or nudges a structural choice */
    MUTATE_REGENERATE,    /* makes a span afresh */
    MUTATE_SPLICE,        /* replaces a span with a donor's */
    MUTATE_DELETE,        /* deletes an element, or makes a span as simple as it can be */
    MUTATE_INSERT_FRESH,  /* inserts a fresh element */
    MUTATE_INSERT_SPLICE, /* inserts a donor's element */
    MUTATION_COUNT
};

/* Adds up to `count` edits of one mutation. If the parent has no place for that mutation, a more
 * general one is used. Returns the one that was used. */
enum mutation mutation_apply(struct edit_replay *replay, enum mutation mutation, unsigned count,
                             bool is_local);

#endif
