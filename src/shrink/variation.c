#include "shrink/variation.h"

#include <float.h>
#include <math.h>

uint32_t variation_depth_of(const struct span *spans, uint32_t number)
{
    uint32_t depth = 0;
    for (; number && spans[number].parent < number; number = spans[number].parent)
        depth++;
    return depth;
}

static void begin_region(struct variator *self, const bd_case *c, const struct region *region)
{
    self->region = region;
    self->first = c->record.state->choice_count;
    self->span = c->open_span;
    for (uint32_t depth = variation_depth_of(c->record.spans, self->span);
         region->kind == REGION_SPAN && depth > region->depth; depth--)
        self->span = c->record.spans[self->span].parent;
    self->rng = rng_seeded((uint64_t)self->variation->round << 32 | region->first);
    self->stream.rng = &self->rng;
    stream_load(&self->stream, NULL, 0);
}

static bool has_ended(const struct variator *self, const bd_case *c)
{
    const struct span *span = &c->record.spans[self->span];
    switch (self->region->kind) {
    case REGION_SPAN:
        return !self->span || span->end > span->first;
    case REGION_VALUE:
        return !c->open_values || c->value_first != self->first;
    case REGION_ROUNDS:
        return false; /* `supply` sees that */
    default:
        return true;
    }
}

static void end_region(struct variator *self)
{
    self->replay.next = self->region->end;
    self->region = NULL;
}

/* Each region steps through the values by a prime of its own, so that two do not keep in step. */
static uint64_t take_in_turn(const struct variator *self, const struct domain *domain)
{
    static const unsigned primes[] = {257, 263, 269, 271, 277, 281, 283, 293, 307, 311, 313};
    uint64_t count = domain->hi - domain->lo + 1;
    uint64_t round = self->variation->round;
    uint64_t key = rng_mix(rng_mix(self->region->first) + round / count);
    return domain->lo + (round * primes[key % LENGTH(primes)] + (key >> 32)) % count;
}

static uint64_t vary_integer(struct variator *self, const struct domain *domain)
{
    const struct steps *steps = &self->variation->steps;
    uint32_t round = self->variation->round;
    if (domain->hi - domain->lo < VARIATION_ROUNDS)
        return take_in_turn(self, domain);
    if (steps->count && round % 2) {
        uint64_t value = self->replay.choices.items[self->region->first].value +
                         steps->items[(round / 2 + self->region->first) % steps->count];
        if (domain_has_value(domain, value))
            return value;
    }
    return stream_draw(&self->stream, domain);
}

/* A fresh one is too seldom one of these. */
static uint64_t vary_real(struct variator *self, const struct domain *domain)
{
    static const double sizes[] = {NAN, INFINITY, 0, DBL_TRUE_MIN, 0.1, 0.5, 0.9, 1, 100, DBL_MAX};
    uint32_t pick = rng_below(&self->rng, 4 * LENGTH(sizes));
    uint64_t value = double_bits(sizes[pick / 4]) | (pick % 4 ? SIGN_BIT : 0);
    return pick % 4 < 2 && domain_has_value(domain, value) ? value
                                                           : stream_draw(&self->stream, domain);
}

static uint64_t vary(struct variator *self, const struct domain *domain)
{
    enum variation_way way = self->variation->way;
    bool is_number = choice_form(domain->kind) != FORM_TEXT && !choice_is_structural(domain->kind);
    if (way == VARY_TO_COPY)
        return self->donor.source.supply(&self->donor.source, domain);
    if (way != VARY_AT_RANDOM)
        return way == VARY_TO_SIMPLEST || !is_number ? domain_simplest(domain)
               : way == VARY_TO_LOWEST               ? domain->lo
                                                     : domain->hi;
    if (choice_form(domain->kind) == FORM_REAL)
        return vary_real(self, domain);
    bool is_single = self->region->end - self->region->first == 1 &&
                     self->source.owner->record.state->choice_count == self->first;
    return is_single && (choice_is_integer(domain->kind) || domain->kind == CHOICE_MAYBE)
               ? vary_integer(self, domain)
               : stream_draw(&self->stream, domain);
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct variator *self = (struct variator *)source;
    const struct variation *variation = self->variation;
    const bd_case *c = source->owner;
    if (self->region && has_ended(self, c))
        end_region(self);
    for (; !self->region && self->begun < variation->count; self->begun++) {
        const struct region *next = &variation->regions[self->begun];
        if (next->first > self->replay.next)
            break;
        if (next->first == self->replay.next)
            begin_region(self, c, next);
    }
    if (!self->region)
        return self->replay.source.supply(&self->replay.source, domain);
    uint64_t answer = domain->kind == CHOICE_ALLOCATION ? 0 : vary(self, domain);
    if (self->region->kind == REGION_ROUNDS && domain->kind == CHOICE_REPEAT && !answer &&
        c->open_span == self->span)
        end_region(self);
    return answer;
}

struct variator variator_of(struct choices choices, const struct variation *variation,
                            struct stream stream)
{
    struct variator self = {
        {supply, .wants_spans = true}, replay_of(choices), replay_of(choices), variation, stream};
    self.donor.next = variation->donor_first;
    self.donor.choices.count = MIN(variation->donor_end, choices.count);
    return self;
}
