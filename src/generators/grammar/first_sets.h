/* What a parser may look ahead for: which terms can be empty, and which can start with a symbol. A
 * symbol is a type of token, or in a grammar without a lexer a byte. */
#ifndef BEDIV_GENERATORS_GRAMMAR_FIRST_SETS_H
#define BEDIV_GENERATORS_GRAMMAR_FIRST_SETS_H

#include "generators/grammar/model.h"

struct first_sets {
    bool *is_nullable;  /* for each term, as are the rows */
    bool *can_be_first; /* all that comes before it in its parent can be empty */
    bool **rows;        /* for each symbol, once it has been asked for */
    size_t symbol_count;
};

/* Both work out the answer only once for a grammar. */
const struct first_sets *first_sets_of(struct grammar *grammar);
const bool *first_sets_starting_with(struct grammar *grammar, uint32_t symbol);

#endif
