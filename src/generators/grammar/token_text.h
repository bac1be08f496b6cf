#ifndef BEDIV_GENERATORS_GRAMMAR_TOKEN_TEXT_H
#define BEDIV_GENERATORS_GRAMMAR_TOKEN_TEXT_H

#include "case/dictionary.h"
#include "case/domain.h"
#include "generators/grammar/tokens.h"

enum { TOKEN_TEXT_MAX = 4096, RECENT_TOKENS = 16 };

/* The language of one type of token, in the modes that the lexer would be in. */
struct token_text {
    struct language language;
    struct grammar *grammar;
    const struct dictionary *words; /* or NULL */
    struct modes modes;
    uint32_t type;
    size_t longest;

    struct recent {
        uint32_t type;
        struct view text;
    } recent[RECENT_TOKENS];
    size_t recent_count;

    /* Of the current attempt. */
    struct rng *rng;
    bool is_minimal, is_unusual, has_failed;
    size_t size, steps;
    char text[TOKEN_TEXT_MAX];
};

void token_text_init(struct token_text *self, struct grammar *grammar,
                     const struct dictionary *words);

/* Offers a text for later tokens of the current type to repeat. It must last. */
void token_text_remember(struct token_text *self, struct view text);

/* One attempt at a lexeme, which the lexer may well read otherwise. It is empty if it failed. */
struct view token_text_attempt(struct token_text *self, uint32_t lexeme, struct rng *rng,
                               bool is_minimal);

/* Whether the text is one token of the current type. If so, `after` has the modes that follow. */
bool token_text_lex(struct token_text *self, struct view text, struct modes *after,
                    struct lexed_token *lexed);

#endif
