/* A grammar's tokens: reading one from a text, and spelling one that reads back as its type. A
 * token's text starts with any silent lexemes that it needs, to get to its mode or as its parts. */
#ifndef BEDIV_GENERATORS_GRAMMAR_TOKENS_H
#define BEDIV_GENERATORS_GRAMMAR_TOKENS_H

#include "generators/grammar/model.h"

enum { MODES_DEPTH = 63 };

struct modes {
    uint8_t top, stack[MODES_DEPTH];
};

static inline uint32_t modes_current(const struct modes *modes)
{
    return modes->stack[modes->top];
}

/* Follows a lexeme's commands. Fails if the stack is full. */
bool modes_apply(struct modes *modes, const struct lexeme *lexeme);

struct lexed_token {
    uint32_t type; /* 0 if the text has no more tokens */
    size_t start, end;
    uint32_t state; /* as in a match */
    /* What follows may change it: a silent lexeme could grow, or the last lexeme is empty. */
    bool may_change;
};

/* Reads from `end` on. Fails where no lexeme matches, and leaves `end` there. */
bool tokens_read(struct grammar *grammar, struct modes *modes, struct view text, bool ends_input,
                 struct lexed_token *lexed);

/* Finds each type's example, and each mode's separators. */
bool tokens_prepare(struct grammar *grammar, struct error *error);

#endif
