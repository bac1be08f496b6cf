/* The reader of ANTLR 4 grammars. antlr.c reads a file's declarations and its imports, and
 * alternatives.c the body of each rule. Embedded code is counted and skipped. */
#ifndef BEDIV_GENERATORS_GRAMMAR_ANTLR_H
#define BEDIV_GENERATORS_GRAMMAR_ANTLR_H

#include "generators/grammar/model.h"
#include "generators/grammar/read/scanner.h"

struct antlr {
    struct scanner in;
    struct grammar *grammar;
    uint32_t file, mode;
    struct strings imports;
    char *vocabulary;

    /* These describe the current rule. Outside a rule, `ignores_case` is the file's option. */
    uint32_t rule, depth;
    bool is_lexical, ignores_case;
};

/* Each does nothing, and returns false, unless such a thing comes next. */
bool antlr_read_options(struct antlr *self);
bool antlr_skip_action(struct antlr *self);
bool antlr_skip_named_action(struct antlr *self);

/* Reads `a | b | ...` and returns its term. With `are_lexemes`, each alternative also becomes a
 * lexeme. */
uint32_t antlr_read_alternatives(struct antlr *self, bool are_lexemes);

#endif
