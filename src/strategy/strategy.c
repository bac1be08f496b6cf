#include "strategy/strategy.h"

const struct strategy_type *const strategy_types[] = {
    &strategy_bediv_structure, &strategy_bediv_simple, &strategy_zest, &strategy_random, NULL};
