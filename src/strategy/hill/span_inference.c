#include "strategy/hill/span_inference.h"

#include "case/span.h"

enum { SMALLEST_PAGE = 4096 };

static void push(struct inference *inference, struct guess guess)
{
    inference->open[inference->depth++] = guess;
}

/* Takes in the spans that the generator has closed and opened. Fails inside a BD_SPAN. */
static bool follow_generator(struct inference *inference, const bd_case *c)
{
    while (inference->depth && !inference_is_open(c, inference->open[inference->depth - 1].span))
        inference->depth--;
    uint32_t known = inference->depth ? inference->open[inference->depth - 1].span : 0;
    uint32_t outermost = c->open_span;
    inference->marked = 0;
    for (; outermost > known; outermost = c->record.spans[outermost].parent) {
        bool is_element =
            inference->loop.stack && c->record.spans[outermost].first == inference->loop.choice;
        if (!is_element || inference->depth == INFERENCE_DEPTH)
            inference->marked = outermost;
        else
            push(inference, (struct guess){outermost, inference->loop.stack});
    }
    return !inference->marked;
}

/* Those of calls that have returned. Returns the innermost that is left, or NULL. */
static struct guess *close_stale(struct inference *inference, bd_case *c)
{
    for (; inference->depth; inference->depth--) {
        struct guess *top = &inference->open[inference->depth - 1];
        bool is_stale = top->stack < c->site.stack ||
                        (top->stack == c->site.stack && top->origin == c->site.code);
        if (!top->origin || !is_stale)
            return top;
        span_close_to(c, c->record.spans[top->span].parent);
    }
    return NULL;
}

void inference_guess(struct inference *inference, bd_case *c, const struct domain *domain)
{
    if (!follow_generator(inference, c) || !c->site.stack)
        return;
    struct guess *top = close_stale(inference, c);
    uint32_t choice = c->record.state->choice_count;
    if (domain->kind == CHOICE_REPEAT) {
        inference->loop.stack = c->site.stack;
        inference->loop.choice = choice;
        return;
    }
    /* The place in its page is the same in each process. */
    uint64_t bit = UINT64_C(1) << ((uint32_t)(c->site.code % SMALLEST_PAGE) * 0x9e3779b1U >> 26);
    if (top && top->stack <= c->site.stack && !(top->sites & bit)) {
        top->sites |= bit;
    } else if (inference->depth < INFERENCE_DEPTH) {
        uint32_t outer = c->open_span;
        span_open(c, c->site.code, choice);
        if (c->open_span != outer)
            push(inference, (struct guess){c->open_span, c->site.stack, c->site.code, bit});
    }
}
