/* New answers for `hill`: fresh ones, and ones near an old answer. All are inside their domain. */
#ifndef BEDIV_STRATEGY_HILL_VALUES_H
#define BEDIV_STRATEGY_HILL_VALUES_H

#include "case/stream.h"

/* How one case leans. A swarm leaves out some alternatives at each point, so the others come up
 * together more often than they ever would by chance. */
struct leaning {
    uint64_t swarm; /* a seed, or 0 */
    int length;     /* loops run shorter below 0, and longer above */
    bool echoes;    /* values often repeat an earlier one */
};

struct dice {
    struct stream stream;
    struct leaning leaning;
};

/* `so_far` and `points` are the case's earlier choices. */
uint64_t dice_roll(struct dice *dice, const struct domain *domain, uint16_t point,
                   const struct choices *so_far, const uint16_t *points);

/* With no leaning. */
uint64_t dice_roll_fairly(struct dice *dice, const struct domain *domain);

/* These try for an answer other than the choice `index` of a script, which must fit the domain. */
uint64_t dice_redraw(struct dice *dice, const struct domain *domain, const struct choices *choices,
                     size_t index);
uint64_t dice_nudge(struct dice *dice, const struct domain *domain, const struct choices *choices,
                    size_t index);

/* Repeats some choice of the script, of the same point if one is soon found. Fails if none fits. */
bool dice_echo(struct dice *dice, const struct domain *domain, uint16_t point,
               const struct choices *choices, const uint16_t *points, uint64_t *answer);

/* Answers as a choice of the script did, unless that does not fit the domain. */
static inline bool dice_copy(const struct domain *domain, const struct choices *choices,
                             size_t index, uint64_t *answer)
{
    const struct choice *choice = &choices->items[index];
    if (choice->kind != domain->kind)
        return false;
    if (choice_form(domain->kind) != FORM_TEXT)
        return *answer = choice->value, domain_has_value(domain, choice->value);
    struct view text = {choices->bytes + choice->value, choice->size};
    bool fits = domain_has_text(domain, text);
    *answer = fits ? domain_put_text(domain, text) : 0;
    return fits;
}

#endif
