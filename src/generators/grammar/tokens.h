/* A grammar's tokens: reading one from a text, and spelling one that reads back as its type. A
 * token's text starts with any silent lexemes that it needs, to get to its mode or as its parts. */
#ifndef BEDIV_GENERATORS_GRAMMAR_TOKENS_H
#define BEDIV_GENERATORS_GRAMMAR_TOKENS_H

#include "case/dictionary.h"
#include "case/domain.h"
#include "generators/grammar/model.h"

enum { MODES_DEPTH = 63, LONGEST_SPELT = 4096, TOKENS_RECALLED = 16 };

struct modes {
    uint8_t top, stack[MODES_DEPTH];
};

static inline uint32_t modes_current(const struct modes *modes)
{
    return modes->stack[modes->top];
}

/* Follows a lexeme's commands. Fails if the stack is full. */
bool modes_follow(struct modes *modes, const struct lexeme *lexeme);

struct reading {
    uint32_t type; /* 0 if the text has no more tokens */
    size_t start, end;
    uint32_t state; /* as in a match */
    /* What follows may change it: a silent lexeme could grow, or the last lexeme is empty. */
    bool is_loose;
};

/* Reads from `end` on. Fails where no lexeme matches, and leaves `end` there. */
bool tokens_read(struct grammar *grammar, struct modes *modes, struct view text, bool is_all,
                 struct reading *reading);

/* Finds each type's example, and each mode's separators. */
bool tokens_prepare(struct grammar *grammar, struct error *error);

/* The language of one type of token, in the modes that the lexer would be in. */
struct speller {
    struct language language;
    struct grammar *grammar;
    const struct dictionary *words; /* or NULL */
    struct modes modes;
    uint32_t type;
    size_t longest;

    struct recalled {
        uint32_t type;
        struct view text;
    } recalled[TOKENS_RECALLED];
    size_t recalled_count;

    /* Of the current attempt. */
    struct rng *rng;
    bool is_brief, is_wild, is_spoilt;
    size_t size, steps;
    char text[LONGEST_SPELT];
};

void speller_init(struct speller *self, struct grammar *grammar, const struct dictionary *words);

/* Offers a text for later tokens of the current type to repeat. It must last. */
void speller_recall(struct speller *self, struct view text);

/* One attempt at a lexeme, which the lexer may well read otherwise. It is empty if it failed. */
struct view speller_try(struct speller *self, uint32_t lexeme, struct rng *rng, bool is_brief);

/* Whether the text is one token of the current type. If so, `after` has the modes that follow. */
bool speller_reads(struct speller *self, struct view text, struct modes *after,
                   struct reading *reading);

#endif
