/* Generates the text of a token, by rejection sampling. An attempt follows one of the type's
 * lexemes at random. The lexer then reads it back, and it is kept only if it is one token of that
 * type, so that a name never comes out as a keyword. Some texts are earlier tokens or dictionary
 * words instead, which are checked in the same way.
 *
 * An attempt uses random numbers and not draws, so the whole text is one choice, from a language
 * (case/domain.h). */
#ifndef BEDIV_GENERATORS_GRAMMAR_TOKEN_TEXT_H
#define BEDIV_GENERATORS_GRAMMAR_TOKEN_TEXT_H

#include "case/dictionary.h"
#include "case/domain.h"
#include "generators/grammar/lexer/tokens.h"

enum { TOKEN_TEXT_MAX = 4096, RECENT_TOKENS = 16 };

/* The language of one token type. The caller sets `modes`, `type` and `longest` for a draw. */
struct token_text {
    struct language language;
    struct grammar *grammar;
    const struct dictionary *words; /* or NULL */
    struct modes modes;
    uint32_t type;
    size_t longest;

    /* Optional: what a fresh text should satisfy, though the language has others too. */
    bool (*suits)(struct token_text *self, struct view text);

    struct recent {
        uint64_t origin; /* of its type */
        struct view text;
    } recent[RECENT_TOKENS];
    size_t recent_count;

    /* The current attempt. A minimal one takes the cheapest way everywhere. An unusual one may use
     * any characters, and not only printable ASCII. */
    struct rng *rng;
    bool is_minimal, is_unusual, has_failed;
    size_t size, steps;
    char text[TOKEN_TEXT_MAX];
};

void token_text_init(struct token_text *self, struct grammar *grammar,
                     const struct dictionary *words);

/* Offers a text for later tokens to repeat, if their type has that origin. It is not copied. */
void token_text_remember(struct token_text *self, uint64_t origin, struct view text);

/* One attempt at a lexeme's text, which the lexer has not checked. It is empty if it failed. */
struct view token_text_attempt(struct token_text *self, uint32_t lexeme, struct rng *rng,
                               bool is_minimal);

/* Whether the lexer reads the text as one token of the current type, and how. If it does, `after`
 * has the modes that follow. */
struct reading token_text_read(struct token_text *self, struct view text, struct modes *after);

/* The same with no lexing, for a fixed token or one that has just been checked. It is NULL unless
 * the text is known to be a token that leaves the modes alone. */
static inline const struct reading *token_text_recall(const struct token_text *self,
                                                      struct view text)
{
    const struct token_type *type = &self->grammar->types[self->type];
    return type->last.reading.is_token && type->last.lexer_resets == self->grammar->lexer_resets &&
                   type->last.mode == modes_current(&self->modes) &&
                   (type->is_fixed ||
                    view_equals(text, (struct view){type->last.text, type->last.size}))
               ? &type->last.reading
               : NULL;
}

#endif
