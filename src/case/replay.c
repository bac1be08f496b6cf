#include "case/replay.h"

/* Flags, indexes and integers stand in for each other, so a small edit to a generator keeps its
 * cases. Only a negative number against an unsigned kind, or the reverse, needs refusing here. But
 * nothing else may come to feed a case, or to pass for a piece of a file. */
static bool converts(const struct choice *choice, enum choice_kind kind)
{
    if (kind == CHOICE_FEED || kind == CHOICE_VERBATIM)
        return choice->kind == kind;
    enum choice_form from = choice_form(choice->kind);
    enum choice_form to = choice_form(kind);
    if (from == to)
        return true;
    return from <= FORM_SIGNED && to <= FORM_SIGNED && (int64_t)choice->value >= 0;
}

bool replay_answer(const struct choices *choices, size_t index, const struct domain *domain,
                   uint64_t *answer)
{
    const struct choice *choice = &choices->items[index];
    enum choice_form form = choice_form(domain->kind);
    if (!converts(choice, domain->kind) ||
        !(form == FORM_TEXT ? domain_has_text(domain, choices_text(choices, index))
                            : domain_has_value(domain, choice->value)))
        return false;
    *answer =
        form == FORM_TEXT ? domain_put_text(domain, choices_text(choices, index)) : choice->value;
    return true;
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct replay *replay = (struct replay *)source;
    uint64_t answer = 0;
    if (UNLIKELY(domain->kind == CHOICE_ALLOCATION) &&
        !choices_have_allocation_at(&replay->choices, replay->next))
        return 0;
    if (replay->next < replay->choices.count &&
        replay_answer(&replay->choices, replay->next++, domain, &answer))
        return answer;
    replay->unanswered++;
    return domain_simplest(domain);
}

struct replay replay_of(struct choices choices)
{
    return (struct replay){.source = {supply, .wants_spans = true}, .choices = choices};
}

static uint64_t supply_fed(struct source *source, const struct domain *domain)
{
    struct fed_replay *self = (struct fed_replay *)source;
    if (self->phase == FED_AFTER)
        return supply(&self->after.source, domain);
    if (self->phase == FED_AT_BYTES) {
        self->phase = FED_AFTER;
        return domain_has_text(domain, self->bytes) ? domain_put_text(domain, self->bytes)
                                                    : domain_simplest(domain);
    }
    if (domain->kind != self->kind || self->before.next < self->before.choices.count)
        return supply(&self->before.source, domain);
    self->phase = FED_AT_BYTES;
    return domain->kind == CHOICE_FEED ? FEED_BYTES : domain_put_text(domain, view_of(SPEC_BYTES));
}

struct fed_replay fed_replay_of(struct choices choices, struct replaceable replaced,
                                struct view bytes)
{
    struct fed_replay self = {{supply_fed, .wants_spans = true},
                              replay_of(choices),
                              replay_of(choices),
                              replaced.kind,
                              bytes};
    self.before.choices.count = MIN(replaced.first, choices.count);
    self.after.next = replaced.end;
    return self;
}
