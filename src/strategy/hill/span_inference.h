/* Spans for the parts of a generator that are in no BD_SPAN, from where in its code and how deep in
 * its stack it draws. A draw from a deeper frame starts a span, and so does one that a plain loop
 * makes again. */
#ifndef BEDIV_STRATEGY_HILL_SPAN_INFERENCE_H
#define BEDIV_STRATEGY_HILL_SPAN_INFERENCE_H

#include "case/case.h"

enum { INFERENCE_DEPTH = 1024 };

struct inference {
    size_t depth;
    uint32_t marked; /* a BD_SPAN that was open at the last draw, or 0 */
    struct {
        uintptr_t stack;
        uint32_t choice;
    } loop; /* the last "go on" */
    struct guess {
        uint32_t span;
        uintptr_t stack;
        uint64_t origin; /* 0 for an element of BD_REPEAT, which closes by itself */
        uint64_t sites;  /* a bit for each place that has drawn in it, by a hash */
    } open[INFERENCE_DEPTH];
};

static inline void inference_reset(struct inference *inference)
{
    inference->depth = inference->marked = 0;
    inference->loop.stack = 0;
}

static inline bool inference_is_open(const bd_case *c, uint32_t span)
{
    return c->record.spans[span].end == c->record.spans[span].first;
}

void inference_guess(struct inference *inference, bd_case *c, const struct domain *domain);

/* Opens and closes spans for the draw that the case is making. */
static inline void inference_step(struct inference *inference, bd_case *c,
                                  const struct domain *domain)
{
    if (!inference->marked || !inference_is_open(c, inference->marked))
        inference_guess(inference, c, domain);
    c->site.stack = 0;
}

#endif
