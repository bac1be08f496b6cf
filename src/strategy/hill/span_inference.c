#include "strategy/hill/span_inference.h"

#include "case/span.h"

/* Catches up with the spans that the generator itself has closed and opened. Returns false inside a
 * BD_SPAN, where nothing is inferred. */
static bool follow_generator(struct span_inference *self, const bd_case *c)
{
    while (self->depth && !span_inference_is_open(c, self->open[self->depth - 1].span))
        self->depth--;
    uint32_t known = self->depth ? self->open[self->depth - 1].span : 0;
    uint32_t outermost = c->open_span;
    self->declared = 0;
    for (; outermost > known; outermost = c->record.spans[outermost].parent) {
        bool is_element = self->loop.stack && c->record.spans[outermost].first == self->loop.choice;
        if (!is_element || self->depth == INFERENCE_DEPTH)
            self->declared = outermost;
        else
            self->open[self->depth++] = (struct inferred_span){outermost, self->loop.stack};
    }
    return !self->declared;
}

/* Closes the spans of calls that have returned and of rounds that have ended. Returns the innermost
 * that is left, or NULL. */
static struct inferred_span *close_finished(struct span_inference *self, bd_case *c)
{
    for (; self->depth; self->depth--) {
        struct inferred_span *top = &self->open[self->depth - 1];
        bool is_finished = top->stack < c->site.stack ||
                           (top->stack == c->site.stack && top->origin == c->site.code);
        if (!top->origin || !is_finished)
            return top;
        span_close_to(c, c->record.spans[top->span].parent);
    }
    return NULL;
}

void span_inference_update(struct span_inference *self, bd_case *c, const struct domain *domain)
{
    if (!follow_generator(self, c) || !c->site.stack)
        return;
    struct inferred_span *top = close_finished(self, c);
    uint32_t choice = c->record.state->choice_count;
    if (domain->kind == CHOICE_REPEAT) {
        self->loop.stack = c->site.stack;
        self->loop.choice = choice;
        return;
    }
    uint64_t bit = span_inference_bit_of(c->site.code);
    if (top && top->stack <= c->site.stack && !(top->sites & bit)) {
        top->sites |= bit;
    } else if (self->depth < INFERENCE_DEPTH) {
        uint32_t outer = c->open_span;
        span_open(c, c->site.code, choice);
        if (c->open_span != outer)
            self->open[self->depth++] =
                (struct inferred_span){c->open_span, c->site.stack, c->site.code, bit};
    }
}
