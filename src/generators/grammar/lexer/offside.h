/* The off-side rule, by which indentation makes blocks, as in Python.
 *
 * ANTLR cannot express it. Such a grammar declares INDENT and DEDENT, and leaves it to code of its
 * own to make them from the columns at which lines start. bediv does the same in place of that
 * code: writer.c indents a sentence, and parser/symbols.c makes the tokens from a text. */
#ifndef BEDIV_GENERATORS_GRAMMAR_LEXER_OFFSIDE_H
#define BEDIV_GENERATORS_GRAMMAR_LEXER_OFFSIDE_H

#include "generators/grammar/model.h"

/* A stage of loading: sets the grammar's `offside`, if it has those two tokens. */
void offside_find(struct grammar *grammar);

static inline bool offside_is_line_break(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline bool offside_has_line_break(struct view text)
{
    return memchr(text.data, '\n', text.size) || memchr(text.data, '\r', text.size);
}

/* Whether a match is skipped although its lexeme is the one for a line's end. Such a rule often
 * takes the first line's indentation too, under a predicate, and so here any blanks. */
static inline bool offside_is_blank(const struct grammar *grammar, const struct lexeme *lexeme,
                                    struct view text)
{
    return lexeme->type && lexeme->type == grammar->offside.line_break && text.size &&
           (text.data[0] == ' ' || text.data[0] == '\t') && !offside_has_line_break(text);
}

#endif
