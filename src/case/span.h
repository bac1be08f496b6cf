/* Opens and closes spans. A span is a run of choices that makes one subtree of the input, so a
 * mutation or the shrinker can delete, copy or replace it whole. Its origin says which code opened
 * it, and spans with one origin can stand in for each other. */
#ifndef BEDIV_CASE_SPAN_H
#define BEDIV_CASE_SPAN_H

#include "case/case.h"

/* Opens a span that starts at the choice `first`. */
static inline void span_open(bd_case *c, uint64_t origin, uint32_t first)
{
    struct record *record = &c->record;
    uint32_t number = record->state->span_count + 1;
    if (UNLIKELY(number > record->span_capacity))
        return;
    record->spans[number] = (struct span){origin, first, first, c->open_span};
    record->state->span_count = c->open_span = number;
}

/* Closes all that is open inside `outer`. That is more than one span after a longjmp. */
static inline void span_close_to(bd_case *c, uint32_t outer)
{
    struct record *record = &c->record;
    while (c->open_span > outer) {
        struct span *span = &record->spans[c->open_span];
        span->end = record->state->choice_count;
        if (span->end == span->first)
            record->state->span_count = c->open_span - 1;
        c->open_span = span->parent;
    }
}

ALWAYS_INLINE bd_impl_span span_begin(bd_case *c, uint64_t origin)
{
    bd_impl_span span = {c, c->open_span};
    if (UNLIKELY(c->keeps_spans) && case_running == c)
        span_open(c, origin, c->record.state->choice_count);
    return span;
}

ALWAYS_INLINE void span_end(const bd_impl_span *span)
{
    span_close_to(span->owner, span->outer);
}

#endif
