/* The parser rules as the generator reads them: small nodes, with the parts of each side by side,
 * and with all weights and odds worked out. */
#ifndef BEDIV_GENERATORS_GRAMMAR_RULE_TABLES_H
#define BEDIV_GENERATORS_GRAMMAR_RULE_TABLES_H

#include "generators/grammar/rule_cache.h"

/* How much a choice or a loop holds back. */
enum restraint {
    RESTRAINT_NONE,
    RESTRAINT_DAMPED = 1,    /* its rule is inside itself */
    RESTRAINT_FINISHING = 2, /* the sentence is long enough, or has had its EOF */
    RESTRAINT_COUNT = 4
};

struct rule_node {
    enum term_kind kind;
    uint32_t term;
    uint32_t
        target; /* the rule that a reference is to, or that a choice or loop is in; or a type */
    uint32_t count : 31;
    uint32_t is_sure_to_draw : 1; /* whatever the rules that it refers to do */
    const struct rule_node *parts;
    union {
        uint64_t origin; /* of a reference's span */
        const struct rule_choice *choice;
        const struct rule_loop *loop;
    };
};

/* The weights hold before EOF, if the generator can afford `most`. */
struct rule_choice {
    struct cost most;
    const struct cost *extras; /* what each part costs beyond the first */
    const unsigned *weights;   /* a row for each restraint */
    uint64_t totals[RESTRAINT_COUNT];
};

struct rule_loop {
    struct cost extra; /* of an iteration */
    uint64_t origin;
    uint32_t odds[RESTRAINT_COUNT];
    bool is_optional, is_repeated;
};

struct rule_tables {
    struct rule_node start; /* a reference to the start rule */
    struct rule_node *nodes;
    struct rule_choice *choices;
    struct rule_loop *loops;
    struct cost *extras;
    unsigned *weights;
    unsigned *scratch; /* room for the weights of the widest choice */
    struct rule_cache cache;
};

/* Sets the grammar's `tables`. */
void rule_tables_create(struct grammar *grammar);
void rule_tables_free(struct rule_tables *tables);

/* The weight of a part of a choice, if it can be afforded. */
unsigned rule_tables_weight(const struct term *part, bool is_first, enum restraint restraint,
                            bool is_after_eof);

#endif
