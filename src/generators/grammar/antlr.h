/* The reader of ANTLR 4's files. antlr.c takes a file, and alternatives.c the body of a rule. */
#ifndef BEDIV_GENERATORS_GRAMMAR_ANTLR_H
#define BEDIV_GENERATORS_GRAMMAR_ANTLR_H

#include "generators/grammar/model.h"
#include "generators/grammar/scanner.h"

struct antlr {
    struct scanner in;
    struct grammar *grammar;
    uint32_t file, mode;
    struct strings imports;
    char *vocabulary;

    /* Of the current rule. Outside one, `folds` is the file's. */
    uint32_t rule, depth;
    bool is_lexical, ignores_case;
};

/* Each does nothing, and returns false, unless such a thing comes next. */
bool antlr_read_options(struct antlr *self);
bool antlr_skip_action(struct antlr *self);
bool antlr_skip_named_action(struct antlr *self);

/* Returns the term. If they are those of a token, each also becomes a lexeme. */
uint32_t antlr_read_alternatives(struct antlr *self, bool are_lexemes);

#endif
