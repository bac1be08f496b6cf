#include "shrink/proposal.h"

static struct bounds bounds_of(const struct domain *domain)
{
    struct bounds bounds = {domain->lo, domain->hi, 0};
    if (choice_form(domain->kind) != FORM_TEXT)
        bounds.simplest = domain_simplest(domain);
    else if (domain->kind == CHOICE_STRING)
        bounds.simplest = (uint8_t)domain->alphabet->all.data[0];
    else if (domain->kind == CHOICE_TOKEN)
        bounds.has_simplifications = domain->language->simplify;
    return bounds;
}

/* The choices before the edited span are unchanged, so the span has the same number as before. */
static bool has_closed(const struct record *record, uint32_t number)
{
    return number <= record->state->span_count &&
           record->spans[number].end > record->spans[number].first;
}

/* Updates the depth, by walking up from the old and the new open span to their common ancestor. A
 * parent's number is below its children's. */
static void follow_spans(struct proposer *self, const bd_case *c)
{
    for (uint32_t now = c->open_span, was = self->open; now != was;) {
        if (now > was) {
            now = c->record.spans[now].parent;
            self->depth++;
        } else {
            was = c->record.spans[was].parent;
            self->depth--;
        }
    }
    self->open = c->open_span;
}

static struct position position_since(const struct proposer *self, uint32_t choice_count)
{
    return (struct position){self->depth,
                             self->source.owner->record.spans[self->open].first >= choice_count};
}

/* Whether the guide says that this draw is a new one. A loop's "go on" is drawn before its span
 * opens, and so needs no guide. */
static bool is_extra(const struct proposer *self, const struct domain *domain)
{
    size_t index = self->replay.next - (self->resume - self->guide.count);
    if (self->open < self->span || index >= self->guide.count)
        return false;
    struct position has = position_since(self, self->taken);
    struct position had = self->guide.positions[index];
    return domain->kind != self->replay.choices.items[self->replay.next].kind ||
           has.depth != had.depth || has.is_first != had.is_first;
}

static uint64_t answer_extra(const struct proposer *self, const struct domain *domain)
{
    bool is_coin = domain->kind == CHOICE_MAYBE || domain->kind == CHOICE_CHANCE;
    return is_coin && self->guide.coin ? domain->hi : domain_simplest(domain);
}

/* Replaces the token that is in the domain's room, and returns the new size. */
static uint64_t simplify(struct proposer *self, const struct domain *domain, uint64_t size)
{
    struct bounds *bounds = &self->bounds[self->simplification.index];
    if (!bounds->has_simplifications || size > domain->room_size)
        return size;
    struct view simpler = domain->language->simplify(
        domain->language, (struct view){domain->room, size}, self->simplification.ordinal - 1);
    if (!simpler.data)
        return size;
    bounds->simplified_by = (uint32_t)self->simplification.ordinal;
    return domain_put_text(domain, simpler);
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct proposer *self = (struct proposer *)source;
    const struct record *record = &source->owner->record;
    uint32_t index = record->state->choice_count;
    follow_spans(self, source->owner);
    self->bounds[index] = bounds_of(domain);
    self->bounds[index].position = position_since(self, index);
    if (self->span && has_closed(record, self->span)) {
        self->replay.next = self->resume;
        self->span = 0;
    }
    if (self->span && (self->replay.next >= self->resume || is_extra(self, domain)))
        return answer_extra(self, domain);
    self->taken = index + 1;
    uint64_t answer = self->replay.source.supply(&self->replay.source, domain);
    bool simplifies = self->simplification.ordinal && self->simplification.index == index;
    return simplifies ? simplify(self, domain, answer) : answer;
}

struct proposer proposer_of(const struct proposal *proposal, struct bounds *bounds)
{
    return (struct proposer){{supply, .wants_spans = true, .aimed_site = proposal->aimed_site},
                             replay_of(proposal->choices),
                             proposal->span,
                             proposal->resume,
                             proposal->guide,
                             bounds,
                             proposal->simplification};
}
