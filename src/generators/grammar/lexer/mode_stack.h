/* What can be told of the lexer's stack of modes from the grammar alone. Both results are on the
 * heap. */
#ifndef BEDIV_GENERATORS_GRAMMAR_LEXER_MODE_STACK_H
#define BEDIV_GENERATORS_GRAMMAR_LEXER_MODE_STACK_H

#include "generators/grammar/model.h"

/* A row for each mode, which says of each mode whether it can lie directly beneath. */
bool *mode_stack_find_beneath(struct grammar *grammar);

/* For each parser rule, whether its tokens push and pop modes as matching brackets do, so that it
 * ends in the mode in which it began. */
bool *mode_stack_find_balanced(const struct grammar *grammar);

#endif
