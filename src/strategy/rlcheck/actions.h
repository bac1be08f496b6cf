/* A draw as RLCheck sees it: a few numbered actions. In a narrow domain each value is one. A wide
 * domain's values are put in bins, and text by its length. */
#ifndef BEDIV_STRATEGY_RLCHECK_ACTIONS_H
#define BEDIV_STRATEGY_RLCHECK_ACTIONS_H

#include "case/domain.h"

enum { ACTIONS_LIMIT = 1024 };

struct actions {
    const struct domain *domain;
    uint32_t count;
    bool are_values; /* action i is the domain's lowest value plus i */
};

/* For a dictionary word, pass the domain of its index instead. */
struct actions actions_of(const struct domain *domain);

/* The action of an answer, as a source gives it. */
uint32_t actions_classify(const struct actions *actions, uint64_t answer);

#endif
