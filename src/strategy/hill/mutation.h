/* The mutations of `hill`. Each picks places in the player's parent, and gives the player edits. */
#ifndef BEDIV_STRATEGY_HILL_MUTATION_H
#define BEDIV_STRATEGY_HILL_MUTATION_H

#include "strategy/hill/edit_replay.h"

enum mutation {
    MUTATE_VALUE,
    MUTATE_ECHO,
    MUTATE_STRUCTURE,
    MUTATE_REGENERATE,
    MUTATE_SPLICE,
    MUTATE_HOIST,
    MUTATE_WRAP,
    MUTATE_DELETE,
    MUTATE_DUPLICATE,
    MUTATE_INSERT_FRESH,
    MUTATE_INSERT_SPLICE,
    MUTATION_COUNT
};

/* Adds about `count` edits, and returns the mutation that they are of. One that the parent has no
 * place for gives way to a simpler one. */
enum mutation mutation_apply(struct player *player, enum mutation mutation, unsigned count,
                             bool is_local);

#endif
