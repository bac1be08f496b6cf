/* Which tokens can follow which, as a small automaton.
 *
 * A context is what the text so far means for the next token: the lexer's mode, and what the
 * matches that are still open (lexer/separators.h) would do with each type of token. The contexts
 * are found by giving the lexer a few texts of each token in each mode. The stack of modes is not
 * part of one, so after `popMode` any mode that can lie beneath is taken to be possible. A set of
 * contexts is a mask of bits. */
#ifndef BEDIV_GENERATORS_GRAMMAR_CONTEXTS_H
#define BEDIV_GENERATORS_GRAMMAR_CONTEXTS_H

#include "generators/grammar/lexer/separators.h"
#include "generators/grammar/list.h"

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
        uint8_t *effects;       /* for each type */
        struct separators open; /* one set of matches that has those, while loading */
    } items[MAX_CONTEXTS];
    uint8_t of_mode[MAX_MODES + 1]; /* the one in which nothing fuses */
    bool has_fusing;                /* there are others */
    uint64_t *moves; /* for each type and context: those that the token can lead to, if any */

    LIST_OF(struct token_sample) samples;
    uint32_t *first_samples; /* for each type and mode, and one for the end */
    struct table of_matches; /* 1 + the context for a mode and its open matches */
    uint32_t lexer_resets;   /* when that table was begun */
};

/* There will be `most` at most. */
void contexts_find(struct contexts *self, struct grammar *grammar, uint32_t most);
void contexts_free(struct contexts *self);

/* The context that is most like a mode with these open matches. */
uint32_t contexts_classify(struct contexts *self, uint32_t mode, const struct separators *open);

static inline uint32_t contexts_of(struct contexts *self, uint32_t mode,
                                   const struct separators *open)
{
    return self->has_fusing && open->count ? contexts_classify(self, mode, open)
                                           : self->of_mode[mode];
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
