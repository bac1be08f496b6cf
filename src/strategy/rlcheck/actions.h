/* A draw as RLCheck sees it: a few numbered actions. In a narrow domain each value is one. A wide
 * domain's values are put in bins, and text by its length. */
#ifndef BEDIV_STRATEGY_RLCHECK_ACTIONS_H
#define BEDIV_STRATEGY_RLCHECK_ACTIONS_H

#include "case/domain.h"

enum { ACTIONS_LIMIT = 1024, NARROW_INTEGERS = 64, ACTION_BINS = 16 };

struct actions {
    const struct domain *domain;
    uint32_t count;
    bool are_values; /* action i is the domain's lowest value plus i */
};

static inline bool actions_are_of_integer(const struct domain *domain)
{
    return domain->kind == CHOICE_INT || domain->kind == CHOICE_UINT;
}

/* For a dictionary word, pass the domain of its index instead. */
static inline struct actions actions_of(const struct domain *domain)
{
    uint64_t range = domain->hi - domain->lo;
    if (choice_form(domain->kind) <= FORM_SIGNED &&
        range < (actions_are_of_integer(domain) ? NARROW_INTEGERS : ACTIONS_LIMIT))
        return (struct actions){domain, (uint32_t)range + 1, true};
    return (struct actions){domain, ACTION_BINS, false};
}

uint32_t actions_bin_of(const struct actions *actions, uint64_t answer);

/* The action of an answer, as a source gives it. */
static inline uint32_t actions_classify(const struct actions *actions, uint64_t answer)
{
    return actions->are_values ? (uint32_t)(answer - actions->domain->lo)
                               : actions_bin_of(actions, answer);
}

#endif
