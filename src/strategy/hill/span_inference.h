/* Infers spans for the parts of a generator that are outside any BD_SPAN, so that edit_replay can
 * keep a child aligned with its parent there too.
 *
 * A generator's call tree usually mirrors the tree of its output, and each draw reveals its call
 * site and its stack address. The stack grows downwards. So a draw from a lower address than the
 * open span's belongs to a new call, and opens a span; one from a higher address shows that the
 * call has returned, and closes it. A second draw from the same site in one span is the next round
 * of a plain loop, and also starts a span. A wrong guess only makes mutations less precise. */
#ifndef BEDIV_STRATEGY_HILL_SPAN_INFERENCE_H
#define BEDIV_STRATEGY_HILL_SPAN_INFERENCE_H

#include "case/case.h"

enum { INFERENCE_DEPTH = 1024 };

struct span_inference {
    size_t depth;
    uint32_t declared; /* a BD_SPAN that was open at the last draw, or 0 */
    struct {
        uintptr_t stack;
        uint32_t choice;
    } loop; /* the last "go on" */
    struct inferred_span {
        uint32_t span;
        uintptr_t stack;
        uint64_t origin; /* 0 for an element of BD_REPEAT, which closes by itself */
        uint64_t sites;  /* by hash: a bit for each call site that has drawn in it */
    } open[INFERENCE_DEPTH];
};

static inline void span_inference_reset(struct span_inference *self)
{
    self->depth = self->declared = 0;
    self->loop.stack = 0;
}

static inline bool span_inference_is_open(const bd_case *c, uint32_t span)
{
    return c->record.spans[span].end == c->record.spans[span].first;
}

static inline bool span_inference_is_declared(const struct span_inference *self, const bd_case *c)
{
    return self->declared && span_inference_is_open(c, self->declared);
}

/* The slow path of span_inference_step. */
void span_inference_update(struct span_inference *self, bd_case *c, const struct domain *domain);

/* Only the offset in the page is hashed, as address randomisation leaves that alone. */
static inline uint64_t span_inference_bit_of(uintptr_t site)
{
    return UINT64_C(1) << ((uint32_t)(site % SMALLEST_PAGE) * 0x9e3779b1U >> 26);
}

/* Takes a draw that only goes on with the innermost span: from its frame, and from a new site. */
static inline bool span_inference_continues(struct span_inference *self, const bd_case *c,
                                            const struct domain *domain)
{
    if (!self->depth)
        return false;
    struct inferred_span *top = &self->open[self->depth - 1];
    uint64_t bit = span_inference_bit_of(c->site.code);
    if (top->span != c->open_span || top->stack != c->site.stack || top->sites & bit ||
        domain->kind == CHOICE_REPEAT)
        return false;
    top->sites |= bit;
    self->declared = 0;
    return true;
}

/* Opens and closes spans for the draw that the case is making. */
static inline void span_inference_step(struct span_inference *self, bd_case *c,
                                       const struct domain *domain)
{
    if (!span_inference_is_declared(self, c) && !span_inference_continues(self, c, domain))
        span_inference_update(self, c, domain);
    c->site.stack = 0;
}

#endif
