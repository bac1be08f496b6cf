/* A *reversible* generator can also parse. It is written once, and each of its draws says what the
 * answer would be for the text that lies ahead. While it draws, that is ignored. While it parses,
 * that answer is added to the choices, and all that it would write is compared with the text. So
 * the choices make the very text again, and there is no parser that could differ from the
 * generator.
 *
 * After the first mismatch nothing lies ahead, so a generator need not check each step. */
#ifndef BEDIV_GENERATORS_REVERSIBLE_H
#define BEDIV_GENERATORS_REVERSIBLE_H

#include "generators/emit.h"
#include "generators/parsers.h"

struct reversible {
    struct arena *arena;

    /* While it draws. */
    bd_case *c;
    bd_buf *out;

    /* While it parses. */
    struct view text, ahead;
    struct parse_result *result;
    bool has_failed;
    bool is_decoded; /* the text is not the file's own bytes */
};

/* A kind of text that is one choice. */
struct piece {
    enum choice_kind kind; /* TOKEN or VERBATIM */
    const char *name;      /* as in "expected a number" */

    /* The size of the longest start of a text that is such a piece, or NO_PIECE. */
    size_t (*scan)(const struct reversible *self, struct view text);
    const char *const *examples; /* the simplest first, and NULL last */
};

#define NO_PIECE SIZE_MAX
#define EXAMPLES(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline struct reversible reversible_drawing(bd_case *c, bd_buf *out)
{
    return (struct reversible){&c->arena, c, out, .ahead = {"", 0}};
}

/* Its choices start with the generator's version for files. */
struct reversible reversible_parsing(const char *generator, struct view text, struct arena *arena,
                                     struct parse_result *result);

/* Ends the parse with this cause, unless it has ended. It does nothing to a generator that draws.
 */
PRINTF(2, 3) void reversible_fail(struct reversible *self, const char *format, ...);

/* Notes that the document could end here. The second returns whether the whole text has parsed. */
void reversible_note_end(struct reversible *self);
bool reversible_finish(struct reversible *self);

void reversible_put(struct reversible *self, struct view text);

static inline void reversible_puts(struct reversible *self, const char *text)
{
    reversible_put(self, view_of(text));
}

/* ---- Draws. `parsed` is the answer while it parses ---- */

bool reversible_maybe(struct reversible *self, bool parsed);
size_t reversible_weighted(struct reversible *self, const unsigned *weights, size_t count,
                           size_t parsed);

/* The first takes the piece that lies ahead, and the second writes it too. The third is for one
 * that is no part of the text. */
struct view reversible_piece(struct reversible *self, const struct piece *piece);
struct view reversible_put_piece(struct reversible *self, const struct piece *piece);
struct view reversible_note(struct reversible *self, const struct piece *piece, struct view parsed);

/* The first returns the innermost span, and the second opens a new one and returns that. */
uint32_t reversible_current_span(const struct reversible *self);
uint32_t reversible_span(struct reversible *self, uint64_t origin);
void reversible_close_to(struct reversible *self, uint32_t outer);

/* Closes all that is open inside the span `outer`, and draws whether a loop there goes on, for
 * which there is no bound. If so, it opens the round's span. */
bool reversible_more(struct reversible *self, uint32_t outer, uint64_t origin, bool parsed);

/* A stack in the arena, so that the depth of a document is not that of the C stack. */
#define STACK_OF(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

#define STACK_PUSH(self, stack, ...)                                                        \
    ((stack).items = reversible_grow(self, (stack).items, (stack).count, &(stack).capacity, \
                                     sizeof *(stack).items),                                \
     (stack).items[(stack).count++] = (__VA_ARGS__))

void *reversible_grow(struct reversible *self, void *items, size_t count, size_t *capacity,
                      size_t size);

/* Memory in the arena, not zeroed. */
void *reversible_take(struct reversible *self, size_t size);

/* Any white space of JSON or XML, or none. */
extern const struct piece piece_of_blanks;

#endif
