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

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct replay *replay = (struct replay *)source;
    if (replay->next < replay->choices.count) {
        const struct choice *choice = &replay->choices.items[replay->next++];
        enum choice_form form = choice_form(domain->kind);
        if (converts(choice, form) && form == FORM_TEXT) {
            struct view text = {replay->choices.bytes + choice->value, choice->size};
            if (domain_has_text(domain, text))
                return domain_put_text(domain, text);
        } else if (converts(choice, form) && domain_has_value(domain, choice->value)) {
            return choice->value;
        }
    }
    replay->unanswered++;
    return domain_simplest(domain);
}

struct replay replay_of(struct choices choices)
{
    return (struct replay){.source = {supply, .wants_spans = true}, .choices = choices};
}
