/* Keeps tokens from fusing. It follows each earlier match that could still grow, and finds what to
 * put before a token so that none does. */
#ifndef BEDIV_GENERATORS_GRAMMAR_SEPARATORS_H
#define BEDIV_GENERATORS_GRAMMAR_SEPARATORS_H

#include "generators/grammar/model.h"

enum { MAX_OPEN_MATCHES = 8 };

/* The zero value is the start of a text. */
struct separators {
    uint32_t states[MAX_OPEN_MATCHES];
    size_t count;
    bool is_after_word;
};

/* `mode` is the lexer's before the token, and `state` is as in its match. Fails if nothing keeps
 * the token apart, and then goes on as if the text started with it. */
bool separators_choose(struct separators *self, struct grammar *grammar, uint32_t mode,
                       struct view token, uint32_t state, struct view *separator);

#endif
