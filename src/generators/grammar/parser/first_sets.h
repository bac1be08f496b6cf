/* The nullable terms and the FIRST sets of a grammar, with which the parser avoids predicting terms
 * that cannot match the next symbol. A symbol is a token type or, in a grammar without a lexer, a
 * byte.
 *
 * Both properties start at the leaves and pass upwards. A sequence is nullable once all of its
 * parts are, and any other term once one part is. A term can start with a symbol once a part that
 * can come first in it does. So each term counts the parts that it still waits for, and is marked
 * when the count reaches 0. No term is marked twice, so one pass takes linear time, even with
 * recursion.
 *
 * The sets are kept by symbol and made on demand, as a text uses few of a large grammar's token
 * types. */
#ifndef BEDIV_GENERATORS_GRAMMAR_FIRST_SETS_H
#define BEDIV_GENERATORS_GRAMMAR_FIRST_SETS_H

#include "generators/grammar/model.h"

struct first_sets {
    bool *is_nullable;  /* for each term: it can match the empty text */
    bool *can_be_first; /* for each term: all that precedes it in its parent is nullable */
    bool **rows;        /* for each symbol: NULL, or which terms can start with it */
    size_t symbol_count;
};

/* Both keep their answers in the grammar. The second returns a flag for each term. */
const struct first_sets *first_sets_of(struct grammar *grammar);
const bool *first_sets_starting_with(struct grammar *grammar, uint32_t symbol);

#endif
