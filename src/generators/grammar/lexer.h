/* Matches a grammar's lexemes as ANTLR's lexer does: the longest wins, and then the first. Its
 * states are made as they are met, and 0 is the dead one. */
#ifndef BEDIV_GENERATORS_GRAMMAR_LEXER_H
#define BEDIV_GENERATORS_GRAMMAR_LEXER_H

#include "generators/grammar/model.h"

/* Sets the grammar's `lexer`. The order of alternatives counts, so they must not be sorted yet. */
bool lexer_create(struct grammar *grammar, struct error *error);
void lexer_free(struct lexer *lexer);

/* Forgets all states if there are many. */
void lexer_trim(struct lexer *lexer);

uint32_t lexer_start(struct lexer *lexer, uint32_t mode);
uint32_t lexer_start_alone(struct lexer *lexer, uint32_t lexeme);

struct match {
    uint32_t lexeme; /* or 0 */
    size_t size;
    uint32_t state; /* after all of the text, if more could follow there */
};

/* With `ends_input`, the input ends where the text does. */
struct match lexer_match(struct lexer *lexer, uint32_t state, struct view text, bool ends_input);

/* Whether an open match would take in the end of the input. */
bool lexer_matches_end(struct lexer *lexer, uint32_t state);

#endif
