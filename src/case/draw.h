/* The fast path of the draws, where the search spends much of its time. If the source is a byte
 * stream with bytes left, a flag or a small integer is decoded and recorded inline. All else goes
 * to draw.c, which builds a domain and asks the source. */
#ifndef BEDIV_CASE_DRAW_H
#define BEDIV_CASE_DRAW_H

#include "case/span.h"
#include "case/stream.h"

uint64_t draw_slow(bd_case *c, uintptr_t caller, enum choice_kind kind, uint64_t lo, uint64_t hi,
                   uint32_t odds);

/* These two are for the ready generators. The first's text lasts for the case, and is not for the
 * subject to see. The second is bd_chance with the domain's `is_fresh` set. */
struct view draw_from_language(bd_case *c, enum choice_kind kind, struct language *language);
bool draw_fresh_chance(bd_case *c, double p);

/* As draw_from_language, for a domain with bounds. */
struct view draw_from_domain(bd_case *c, struct domain *domain);

enum feed draw_feed(bd_case *c, uintptr_t caller, double damage);

/* The version of a ready generator: `fresh` in a fresh case, and in another the one that made it.
 */
unsigned draw_version(bd_case *c, const char *generator, unsigned fresh, unsigned newest);

/* A token for the subject, as bd_string's result is. The bounds are in characters, and are for the
 * budget: no text is shorter than `min`, and those up to `max` are to be within reach. */
bd_slice draw_language_text(bd_case *c, uintptr_t caller, struct language *language, size_t min,
                            size_t max);

/* Asks the source for a number, which is recorded unless it is 0. */
uint64_t draw_optional(bd_case *c, uintptr_t caller, const struct domain *domain);

/* Records `count` of the choices, from `first` on, as if they had been drawn. It fails, and records
 * none, if the budget is too small or each draw has to be described. */
bool draw_copy(bd_case *c, const struct choices *from, size_t first, size_t count);

/* How much of its budget the running case has left. */
static inline size_t draw_budget_left(const bd_case *c)
{
    return case_choice_limit - MIN(c->record.state->choice_count, case_choice_limit);
}

ALWAYS_INLINE bool draw_is_allowed(const bd_case *c)
{
    return LIKELY(c->record.state->choice_count < case_choice_limit);
}

ALWAYS_INLINE void draw_record(bd_case *c, struct choice choice)
{
    struct record_state *state = c->record.state;
    uint32_t count = state->choice_count;
    c->record.choices[count] = choice;
    state->choice_count = count + 1;
}

/* For flags and integers. */
ALWAYS_INLINE uint64_t draw_fast(bd_case *c, enum choice_kind kind, uint64_t lo, uint64_t hi,
                                 uint32_t odds)
{
    struct stream *stream = choice_is_structural(kind) ? c->structure : c->values;
    if (UNLIKELY(!draw_is_allowed(c) || !stream_is_plain(kind, hi - lo) ||
                 stream->position + PLAIN_BYTES > stream->size))
        return draw_slow(c, CALLER, kind, lo, hi, odds);
    uint64_t value = stream_decode_plain(stream, kind, lo, hi, odds);
    draw_record(c, (struct choice){.value = value, .kind = kind});
    return value;
}

ALWAYS_INLINE bool draw_chance(bd_case *c, double p)
{
    uint32_t odds = (uint32_t)(p * UINT32_MAX);
    return draw_fast(c, CHOICE_CHANCE, p == 1, p > 0, MAX(odds, 1));
}

uint64_t draw_weighted_slow(bd_case *c, uintptr_t caller, const unsigned *weights, size_t count,
                            uint64_t total);

ALWAYS_INLINE uint64_t draw_weighted_of(bd_case *c, const unsigned *weights, size_t count,
                                        uint64_t total)
{
    struct stream *stream = c->structure;
    if (UNLIKELY(!draw_is_allowed(c) || !stream_is_plain(CHOICE_CHOOSE, total - 1) ||
                 stream->position + PLAIN_BYTES > stream->size))
        return draw_weighted_slow(c, CALLER, weights, count, total);
    uint64_t ticket = stream_decode_plain(stream, CHOICE_CHOOSE, 0, total - 1, 0);
    uint64_t index = stream_weighted_index(ticket, weights, count);
    draw_record(c, (struct choice){.value = index, .kind = CHOICE_WEIGHTED});
    return index;
}

ALWAYS_INLINE uint64_t draw_weighted(bd_case *c, const unsigned *weights, size_t count)
{
    uint64_t total = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    return draw_weighted_of(c, weights, count, total);
}

/* Draws whether a loop goes on. Even an answer that the bounds force is recorded. Then every
 * element is a span that starts with "go on", and any of them can be deleted or copied whole. The
 * usual odds are multiplied by `scale`. */
ALWAYS_INLINE bool draw_more(bd_impl_loop *loop, double scale)
{
    size_t done = loop->done++;
    if (done < loop->min)
        return draw_fast(loop->span.owner, CHOICE_REPEAT, true, true, 0);
    if (done >= loop->max)
        return draw_fast(loop->span.owner, CHOICE_REPEAT, false, false, 0);
    uint32_t odds = stream_odds_of_more(done - loop->min, loop->max - loop->min);
    return draw_fast(loop->span.owner, CHOICE_REPEAT, false, true,
                     scale < 1 ? (uint32_t)(odds * scale) : odds);
}

ALWAYS_INLINE bool draw_next_at(bd_impl_loop *loop, double scale)
{
    bd_case *c = loop->span.owner;
    if (LIKELY(!c->keeps_spans))
        return draw_more(loop, scale);
    uint32_t first = c->record.state->choice_count;
    span_close_to(c, loop->span.outer);
    bool more = draw_more(loop, scale);
    if (more)
        span_open(c, loop->origin, first);
    return more;
}

ALWAYS_INLINE bool draw_next(bd_impl_loop *loop)
{
    return draw_next_at(loop, 1);
}

/* Before that: a round of the widest loop is granted what it has spent. */
static inline void draw_end_round(const bd_impl_loop *loop)
{
    bd_case *c = loop->span.owner;
    if (loop->done - 1 < loop->width)
        budget_grant(c, loop->left - MIN(loop->left, draw_budget_left(c)));
}

#endif
