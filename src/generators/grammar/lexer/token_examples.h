/* A stage of loading: finds a short text for each token type, and each mode's separators. */
#ifndef BEDIV_GENERATORS_GRAMMAR_TOKEN_EXAMPLES_H
#define BEDIV_GENERATORS_GRAMMAR_TOKEN_EXAMPLES_H

#include "generators/grammar/model.h"

bool token_examples_find(struct grammar *grammar, struct error *error);

#endif
