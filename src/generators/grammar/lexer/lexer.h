/* Matches a grammar's lexemes as ANTLR's lexer does: the longest match wins, and among equals the
 * first lexeme.
 *
 * The lexer rules are compiled to a program for a nondeterministic automaton (program.h). A thread
 * is a position in that program with a stack of calls, as lexer rules may be recursive. A state is
 * the list of the threads that are alive after some text, in order of priority. It decides all that
 * can happen next, so each step from a state is computed once and cached, and matching is then one
 * look-up for a character. The whole automaton could be infinite, so states are made only as they
 * are met.
 *
 * States are numbers. State 0 is dead: nothing more can match. */
#ifndef BEDIV_GENERATORS_GRAMMAR_LEXER_H
#define BEDIV_GENERATORS_GRAMMAR_LEXER_H

#include "generators/grammar/model.h"

/* Sets the grammar's `lexer`. The order of alternatives counts, so they must not be sorted yet. */
bool lexer_create(struct grammar *grammar, struct error *error);
void lexer_free(struct lexer *lexer);

/* Empties the cache if it has grown large. State numbers from before the call are then invalid. */
void lexer_trim(struct lexer *lexer);

/* The state in which a token starts: with all the lexemes of a mode, or with those of one
 * type alone. */
uint32_t lexer_start(struct lexer *lexer, uint32_t mode);
uint32_t lexer_start_alone(struct lexer *lexer, uint32_t type);

struct match {
    uint32_t lexeme; /* of the longest match, or 0 */
    size_t size;
    uint32_t state; /* after all of the text, or 0 if more text could not extend a match */
};

/* Runs over the text from `state`. With `ends_input`, EOF follows the text. */
struct match lexer_match(struct lexer *lexer, uint32_t state, struct view text, bool ends_input);

/* Whether a token's text is matched with few more threads than its mode starts with. Rules that are
 * both recursive and ambiguous can need exponentially many. It stops at the first state with too
 * many, so its work is bounded, and its answer does not depend on what is cached. */
bool lexer_is_quick(struct lexer *lexer, uint32_t mode, struct view text);

/* The state after one character of ASCII. */
uint32_t lexer_step(struct lexer *lexer, uint32_t state, char character);

/* Whether EOF would complete a match from this state. */
bool lexer_matches_end(struct lexer *lexer, uint32_t state);

#endif
