/* What the generator needs at each node of the network, worked out once: the costs, weights and
 * odds of its edges, and its span's origin. */
#ifndef BEDIV_GENERATORS_GRAMMAR_ODDS_H
#define BEDIV_GENERATORS_GRAMMAR_ODDS_H

#include "generators/grammar/network.h"

/* How much a choice or a loop holds back. */
enum restraint {
    RESTRAINT_NONE,
    RESTRAINT_DAMPED = 1,    /* its rule is inside itself */
    RESTRAINT_FINISHING = 2, /* the sentence is long enough, or has had its EOF */
    RESTRAINT_COUNT = 4
};

/* The part of a term's cost that a sentence has a budget for. */
struct price {
    int64_t choices, steps;
};

/* The weights hold before EOF, if the generator can afford `most`. */
struct choice_odds {
    struct price most;
    const struct price *extras; /* what each edge costs beyond the first */
    const unsigned *weights;    /* a row for each restraint */
    uint32_t totals[RESTRAINT_COUNT];
};

struct loop_odds {
    struct price extra; /* of an iteration */
    uint64_t origin;
    uint32_t odds[RESTRAINT_COUNT];
};

struct call_odds {
    uint64_t origin;
    uint32_t entry;
    bool is_sure_to_draw; /* whatever the rules that it calls in turn do */
};

struct odds {
    union node_odds {
        struct choice_odds choice;
        struct loop_odds loop;
        struct call_odds call;
    } * of_node;
    struct price *extras;
    unsigned *weights;
    unsigned *scratch; /* room for the weights of the widest choice */
};

/* Sets the grammar's `odds`. */
void odds_create(struct grammar *grammar);
void odds_free(struct odds *odds);

/* The weight of a part of a choice, if it can be afforded. */
unsigned odds_weight(const struct term *part, bool is_first, enum restraint restraint,
                     bool is_after_eof);

#endif
