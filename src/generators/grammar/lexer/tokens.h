/* A grammar's tokens, above the lexer's single matches: the stack of modes, and reading a whole
 * token. A token's text includes the silent lexemes (model.h) that come before it. */
#ifndef BEDIV_GENERATORS_GRAMMAR_TOKENS_H
#define BEDIV_GENERATORS_GRAMMAR_TOKENS_H

#include "generators/grammar/model.h"

enum { MODES_DEPTH = 63 };

/* The lexer's stack of modes. The zero value has only the default mode. */
struct modes {
    uint8_t top, stack[MODES_DEPTH];
};

static inline uint32_t modes_current(const struct modes *modes)
{
    return modes->stack[modes->top];
}

/* Carries out a lexeme's mode, pushMode and popMode commands. Fails if the stack is full. */
bool modes_apply(struct modes *modes, const struct lexeme *lexeme);

struct lexed_token {
    uint32_t type; /* 0 if the text has no more tokens */
    size_t start, end;
    uint32_t state; /* the lexer's, as in struct match */
    /* Later text may change how this is read: a silent lexeme could grow, or the last lexeme is
     * empty. */
    bool may_change;
    bool has_commands; /* one of its lexemes has */
};

/* Reads the next token, from `lexed->end` on, and updates the modes. Fails where no lexeme matches,
 * and leaves `end` there. */
bool tokens_read(struct grammar *grammar, struct modes *modes, struct view text, bool ends_input,
                 struct lexed_token *lexed);

#endif
