/* A text as the parser reads it: a list of tokens or, if the grammar has no lexer, of bytes. */
#ifndef BEDIV_GENERATORS_GRAMMAR_PARSER_SYMBOLS_H
#define BEDIV_GENERATORS_GRAMMAR_PARSER_SYMBOLS_H

#include "generators/grammar/list.h"
#include "generators/grammar/model.h"

struct symbol {
    uint32_t kind; /* a token's type, or a byte */
    uint32_t start, end;
    bool is_optional; /* the parser may pass over it */
};

struct symbols {
    struct view text;
    bool are_bytes;
    LIST_OF(struct symbol) tokens;
};

/* The caller frees `tokens`, even after a failure. */
bool symbols_read(struct symbols *self, struct grammar *grammar, struct view text,
                  struct error *error);

static inline uint32_t symbols_count(const struct symbols *self)
{
    return self->are_bytes ? (uint32_t)self->text.size : self->tokens.count;
}

static inline struct symbol symbols_at(const struct symbols *self, uint32_t index)
{
    return self->are_bytes ? (struct symbol){(uint8_t)self->text.data[index], index, index + 1}
                           : self->tokens.items[index];
}

/* Returns false. The error has the line and column of `offset`, the message, and the first `size`
 * bytes from there. */
bool symbols_fail_at(const struct symbols *self, size_t offset, size_t size, const char *message,
                     struct error *error);

#endif
