#include "shrink/proposal.h"

static struct bounds bounds_of(const struct domain *domain)
{
    struct bounds bounds = {domain->lo, domain->hi, 0};
    if (choice_form(domain->kind) != FORM_TEXT)
        bounds.simplest = domain_simplest(domain);
    else if (domain->kind == CHOICE_STRING)
        bounds.simplest = (uint8_t)domain->alphabet->all.data[0];
    return bounds;
}

/* All before the span is as it was, so the span has the number that it had. */
static bool has_closed(const struct record *record, uint32_t number)
{
    return number <= record->state->span_count &&
           record->spans[number].end > record->spans[number].first;
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct proposer *self = (struct proposer *)source;
    const struct record *record = &source->asker->record;
    self->bounds[record->state->choice_count] = bounds_of(domain);
    if (self->span && has_closed(record, self->span)) {
        self->replay.next = self->resume;
        self->span = 0;
    }
    if (self->span && self->replay.next >= self->resume)
        return domain_simplest(domain);
    return self->replay.source.supply(&self->replay.source, domain);
}

struct proposer proposer_of(const struct proposal *proposal, struct bounds *bounds)
{
    return (struct proposer){{supply, .wants_spans = true},
                             replay_of(proposal->script),
                             proposal->span,
                             proposal->resume,
                             bounds};
}
