/* The values that `hill` gives to draws: fresh ones, and mutations of old ones. Each is inside its
 * draw's domain. */
#ifndef BEDIV_STRATEGY_HILL_VALUE_MUTATOR_H
#define BEDIV_STRATEGY_HILL_VALUE_MUTATOR_H

#include "case/stream.h"

/* How the fresh values of one case are skewed. As in swarm testing, a swarm avoids a random half of
 * the alternatives at each point, so the others come up together far more often than by chance. */
struct bias {
    uint64_t swarm; /* a seed, or 0 */
    int length;     /* loops run shorter below 0, and longer above */
    bool echoes;    /* values often repeat an earlier one */
    bool is_slight; /* new parts are as small as can be, and their numbers are near recent ones */
};

struct value_mutator {
    struct stream stream;
    struct bias bias;
};

/* A fresh value, under the bias. `so_far` and `points` describe the case's earlier choices. */
uint64_t value_mutator_draw(struct value_mutator *self, const struct domain *domain, uint16_t point,
                            const struct choices *so_far, const uint16_t *points);

/* A fresh value from the generator's own distribution. */
uint64_t value_mutator_draw_unbiased(struct value_mutator *self, const struct domain *domain);

/* These try for a value other than that of the choice at `index`, which must fit the domain. The
 * first draws a new one, and the second makes a small change to the old. */
uint64_t value_mutator_redraw(struct value_mutator *self, const struct domain *domain,
                              const struct choices *choices, size_t index);
uint64_t value_mutator_nudge(struct value_mutator *self, const struct domain *domain,
                             const struct choices *choices, size_t index);

/* Copies a random one of the choices, of the same point if one is soon found. Fails if none is
 * found that fits. */
bool value_mutator_echo(struct value_mutator *self, const struct domain *domain, uint16_t point,
                        const struct choices *choices, const uint16_t *points, uint64_t *answer);

/* Copies the choice at `index`. Fails if it does not fit the domain. */
static inline bool value_mutator_copy(const struct domain *domain, const struct choices *choices,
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
