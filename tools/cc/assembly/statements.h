/* Splits a compiler's x86-64 assembly into the statements that decide where control goes. It knows
 * the habits of gcc and clang, and not all that an assembler would take. */
#ifndef BEDIV_CC_ASSEMBLY_STATEMENTS_H
#define BEDIV_CC_ASSEMBLY_STATEMENTS_H

#include "base/view.h"

enum statement_kind {
    STATEMENT_FUNCTION,   /* the start or the end of one, or of its cold part */
    STATEMENT_LABEL,      /* that a branch of the compiler's may go to */
    STATEMENT_MENTION,    /* of such a label, by anything but a branch or a jump table */
    STATEMENT_TABLE_ITEM, /* of a jump table */
    STATEMENT_INLINE,     /* a piece of the subject's inline assembly */
    /* The rest are instructions. */
    STATEMENT_COUNTER, /* a call of gcc's callback */
    STATEMENT_CALL,
    STATEMENT_JUMP,
    STATEMENT_BRANCH, /* a conditional jump */
    STATEMENT_STOP,   /* a return or a trap */
    STATEMENT_OTHER,
};

struct statement {
    enum statement_kind kind;
    bool is_intel;
    struct view line; /* with its newline */
    struct view operation;
    struct view operands; /* or the name of the label or function */
};

struct statements {
    struct statement *items;
    size_t count;
};

/* The statements point into the text. */
struct statements statements_parse(struct view text);
void statements_free(struct statements *statements);

static inline bool statement_is_instruction(const struct statement *statement)
{
    return statement->kind >= STATEMENT_COUNTER;
}

/* The constructors that a sanitizer adds to each file are not the subject's. */
bool statement_starts_subject_function(const struct statement *statement);

#endif
