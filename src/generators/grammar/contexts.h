/* Which tokens can follow which, as a small automaton.
 *
 * A context is what the text so far means for the next token: the lexer's mode, and the tokens that
 * would fuse with the last one whatever is written between them. It is found by giving the lexer a
 * few texts of each token in each mode. The stack of modes is not part of it, so after `popMode`
 * any mode that can lie beneath is taken to be possible. A set of contexts is a mask of bits. */
#ifndef BEDIV_GENERATORS_GRAMMAR_CONTEXTS_H
#define BEDIV_GENERATORS_GRAMMAR_CONTEXTS_H

#include "generators/grammar/model.h"

enum {
    CONTEXT_UNKNOWN, /* any token may follow; it also stands for those that there is no room for */
    CONTEXT_ENDED,   /* after EOF */
    MAX_CONTEXTS = 63,
};

struct contexts {
    uint32_t count, first;
    uint32_t type_count, mode_count;
    uint64_t *moves; /* for each type and context: those that the token can lead to, if any */
    uint8_t *after;  /* for each type and the mode that it has left the lexer in */
};

/* There will be `most` at most. */
struct contexts contexts_find(struct grammar *grammar, uint32_t most);
void contexts_free(struct contexts *self);

static inline uint64_t context_bit(uint32_t context)
{
    return UINT64_C(1) << context;
}

static inline uint64_t *contexts_moves(const struct contexts *self, uint32_t type)
{
    return self->moves + (size_t)type * self->count;
}

static inline uint8_t *contexts_after(const struct contexts *self, uint32_t type)
{
    return self->after + (size_t)type * self->mode_count;
}

#endif
