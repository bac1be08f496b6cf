/* The lexer rules, compiled for a nondeterministic automaton as in Thompson's construction.
 *
 * What a step of that automaton costs is the number of its threads, so the program is made to need
 * few. Alternatives that each match one character become one set, as some grammars spell out
 * thousands. Equal code is shared and a call at a rule's end is a jump, so that the threads in a
 * recursive rule have equal stacks more often, and merge. */
#ifndef BEDIV_GENERATORS_GRAMMAR_LEXER_PROGRAM_H
#define BEDIV_GENERATORS_GRAMMAR_LEXER_PROGRAM_H

#include "generators/grammar/model.h"

enum { END_OF_INPUT = LAST_CHARACTER + 1 };

enum opcode { OP_CHARACTER, OP_SET, OP_FORK, OP_LAZY_FORK, OP_CALL, OP_JUMP, OP_RETURN, OP_ACCEPT };

/* A fork goes both ways, and gives `next` priority over `operand`. OP_CHARACTER matches `operand`
 * or `other`, which is its other case. The operand of a call or a jump is a rule. */
struct instruction {
    enum opcode opcode;
    uint32_t next, operand, other;
};

struct program {
    struct instruction *code;
    struct charset *sets;
    uint32_t size, set_count;
    uint32_t *rule_entries;
    uint32_t *lexeme_entries; /* 0 for one that an earlier lexeme stands for */
};

/* The order of alternatives counts, so they must not be sorted yet. */
struct program program_compile(const struct grammar *grammar);
void program_free(struct program *program);

#endif
