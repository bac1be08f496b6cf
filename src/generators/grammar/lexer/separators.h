/* Chooses what to write between two tokens so that the lexer does not merge them, as it would `a`
 * and `b`, or `/` and `*`.
 *
 * The lexer takes the longest match, so a token stays as it was written unless later text completes
 * a longer match from the same start. That text may be several tokens away. So the lexer's state is
 * kept for each earlier match that is still open, and all that is written is fed to those states. A
 * separator, which may be empty, is good if none of them then accepts. */
#ifndef BEDIV_GENERATORS_GRAMMAR_SEPARATORS_H
#define BEDIV_GENERATORS_GRAMMAR_SEPARATORS_H

#include "generators/grammar/model.h"

enum { MAX_OPEN_MATCHES = 8 };

/* The open matches. The zero value is for the start of a text. */
struct separators {
    uint32_t states[MAX_OPEN_MATCHES];
    size_t count;
    bool is_after_word;
};

/* Sets `separator` to what should precede `token`. `mode` is the lexer's mode before the token.
 * Fails if no separator is good, and then forgets the earlier matches. */
bool separators_choose(struct separators *self, struct grammar *grammar, uint32_t mode,
                       struct view token, struct reading reading, struct view *separator);

#endif
