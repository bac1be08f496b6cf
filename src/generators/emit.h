/* Helpers that the ready generators share: writing text, drawing words and checking options.
 *
 * Those generators keep two rules. A value choice never decides which structural choices follow, so
 * mutating the values keeps the shape. And a change to what a saved case generates needs a new
 * version of the generator. */
#ifndef BEDIV_GENERATORS_EMIT_H
#define BEDIV_GENERATORS_EMIT_H

#include "case/inline.h"

/* Past this, a max_depth option is refused, as the generators recurse. */
enum { EMIT_DEPTH_LIMIT = 1000, EMIT_DEFAULT_DEPTH = 5 };

/* Picks one alternative by a list of weights. */
#define WEIGHTED(c, ...) \
    bd_weighted(c, (const unsigned[]){__VA_ARGS__}, LENGTH(((const unsigned[]){__VA_ARGS__})))

static inline void emit_slice(bd_buf *out, bd_slice slice)
{
    bd_write(out, slice.data, slice.size);
}

/* No NUL follows the copy, so that AddressSanitizer sees a read past its end. */
static inline bd_slice emit_copy(bd_case *c, bd_slice text)
{
    return (bd_slice){memcpy(case_take(c, text.size), text.data, text.size), text.size};
}

/* A short string from a table. It is written as one block, so its size costs no branch. */
struct token {
    char text[15];
    uint8_t size;
};

#define TOKEN(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

static inline void emit_token(bd_buf *out, const struct token *token)
{
    memcpy(buf_extend(out, sizeof *token), token, sizeof *token);
    out->size -= sizeof *token - token->size;
}

/* These go before and after a generator's draws, so that a report lists its text in place of each
 * draw. The first returns the version that the case asks for, and the second the text. `caller` is
 * CALLER, taken in the public function. */
unsigned emit_begin(bd_case *c, const char *generator, unsigned newest);
bd_slice emit_end(bd_case *c, uintptr_t caller, const char *generator, bd_buf *out);

/* A fresh case of bd_json or bd_xml has the first version, and one that comes from a file the
 * second. */
enum { VERSION_OF_FRESH = 1, VERSION_OF_FILES = 2 };
unsigned emit_begin_document(bd_case *c, const char *generator);

void emit_number(bd_buf *out, int64_t number);
void emit_hex(bd_buf *out, uint32_t number, unsigned digits, bool upper_case);
void emit_character(bd_buf *out, uint32_t character);

/* The words that the caller gave as an option. If there are none, bd_word's are drawn. */
struct vocabulary {
    const char *const *words;
    size_t count;
};

struct vocabulary emit_vocabulary(const char *const *words);
bd_slice emit_draw_word(bd_case *c, const struct vocabulary *vocabulary);

/* These check an option, and leave the case with a message if it is wrong. */
unsigned emit_check_depth(bd_case *c, const char *generator, unsigned max_depth);
bool emit_check_paper(bd_case *c, const char *generator, bd_profile profile);

#endif
