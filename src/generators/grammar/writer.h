/* Writes a sentence's tokens, with what the lexer needs between them: separators, and under the
 * off-side rule the indentation. It follows the lexer's modes as it goes. */
#ifndef BEDIV_GENERATORS_GRAMMAR_WRITER_H
#define BEDIV_GENERATORS_GRAMMAR_WRITER_H

#include "generators/grammar/lexer/separators.h"
#include "generators/grammar/lexer/token_text.h"

enum { INDENT_WIDTH = 4 };

struct writer {
    struct grammar *grammar;
    bd_buf *out;
    struct separators separators;
    uint32_t indentation;         /* in blocks */
    bool is_in_line;              /* the current line has a token */
    bool may_have_merged;         /* the lexer may not split the text where the tokens end */
    struct token_text token_text; /* it has the modes, and the type of the current token */
};

void writer_start(struct writer *self, struct grammar *grammar, bd_buf *out);

/* Takes a token's type as the current one. */
void writer_begin_token(struct writer *self, uint32_t type);

/* Leaves the case as invalid, as the grammar's `condition` does not hold. */
_Noreturn void writer_reject(const struct writer *self, const char *condition);

/* These leave the case as invalid if the lexer would not read the tokens back. */
void writer_put_token(struct writer *self, struct view text);
void writer_put_layout(struct writer *self, uint32_t type);
void writer_finish(struct writer *self);

#endif
