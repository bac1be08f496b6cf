#include "case/replay.h"

/* Flags, indexes and integers stand in for each other, so a small edit to a generator keeps its
 * cases. Only a negative number against an unsigned kind, or the reverse, needs refusing here. */
static bool converts(const struct choice *choice, enum choice_form to)
{
    enum choice_form from = choice_form(choice->kind);
    if (from == to)
        return true;
    return from <= FORM_SIGNED && to <= FORM_SIGNED && (int64_t)choice->value >= 0;
}

bool replay_answer(const struct choices *choices, size_t index, const struct domain *domain,
                   uint64_t *answer)
{
    const struct choice *choice = &choices->items[index];
    enum choice_form form = choice_form(domain->kind);
    if (!converts(choice, form) ||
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
