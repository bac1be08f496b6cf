/* What can come of each node of the network before its rule ends: whether that can be nothing, and
 * with which symbols it can start. The parser follows only the edges that can take the next symbol.
 * A symbol is a token's type or, in a grammar without a lexer, a byte.
 *
 * The starts are kept by symbol and found on demand, as a text uses few of a large grammar's token
 * types. */
#ifndef BEDIV_GENERATORS_GRAMMAR_PARSER_LOOKAHEAD_H
#define BEDIV_GENERATORS_GRAMMAR_PARSER_LOOKAHEAD_H

#include "generators/grammar/network.h"

struct lookahead {
    /* For each node, 1 + the edge that starts a way to the rule's end that takes no symbol, or 0.
     * The second is for the end of the text, where that way may pass EOF. */
    uint32_t *empty_edges, *final_edges;
    bool *can_take; /* for each node: some way from it takes a symbol or EOF */
    bool **rows;    /* for each symbol: NULL, or which nodes can start with it */
    size_t symbol_count;
};

/* Both keep their answers in the grammar. The second returns a flag for each node. */
const struct lookahead *lookahead_of(struct grammar *grammar);
const bool *lookahead_starts(struct grammar *grammar, uint32_t symbol);

void lookahead_free(struct lookahead *lookahead);

#endif
