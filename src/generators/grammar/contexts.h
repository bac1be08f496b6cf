/* Which tokens can follow which, as a small automaton.
 *
 * A context is what the text so far means for the next token: the lexer's mode, and the tokens that
 * would fuse with the last one whatever is written between them. The contexts are found by giving
 * the lexer a few texts of each token in each mode. The stack of modes is not part of one, so after
 * `popMode` any mode that can lie beneath is taken to be possible. A set of contexts is a mask of
 * bits. */
#ifndef BEDIV_GENERATORS_GRAMMAR_CONTEXTS_H
#define BEDIV_GENERATORS_GRAMMAR_CONTEXTS_H

#include "generators/grammar/list.h"
#include "generators/grammar/model.h"

enum {
    CONTEXT_UNKNOWN, /* any token may follow; it also stands for those that there is no room for */
    CONTEXT_ENDED,   /* after EOF */
    MAX_CONTEXTS = 63,
};

struct contexts {
    struct grammar *grammar;
    uint32_t count;
    struct context {
        uint32_t mode;
        bool *is_fusing; /* for each type */
    } items[MAX_CONTEXTS];
    uint8_t of_mode[MAX_MODES + 1]; /* the one in which nothing fuses */
    bool has_fusing;                /* there are others */
    uint64_t *moves; /* for each type and context: those that the token can lead to, if any */

    LIST_OF(struct token_sample) samples;
    uint32_t *first_samples; /* for each type and mode, and one for the end */
    struct table of_state;   /* 1 + the context for a mode and a state of the lexer */
    uint32_t lexer_resets;   /* when that table was begun */
};

/* There will be `most` at most. */
void contexts_find(struct contexts *self, struct grammar *grammar, uint32_t most);
void contexts_free(struct contexts *self);

/* The context that is most like what follows a token, from the lexer's mode and state after it. */
uint32_t contexts_classify(struct contexts *self, uint32_t mode, uint32_t state);

static inline uint32_t contexts_after(struct contexts *self, uint32_t mode, uint32_t state)
{
    return self->has_fusing && state ? contexts_classify(self, mode, state) : self->of_mode[mode];
}

/* All those of the same mode as this one. */
uint64_t contexts_in_mode_of(const struct contexts *self, uint32_t context);

static inline uint64_t context_bit(uint32_t context)
{
    return UINT64_C(1) << context;
}

static inline uint64_t *contexts_moves(const struct contexts *self, uint32_t type)
{
    return self->moves + (size_t)type * self->count;
}

#endif
