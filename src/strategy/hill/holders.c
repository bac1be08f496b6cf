#include "strategy/hill/holders.h"

enum { TOURNAMENT_SIZE = 4, MOST_TRIES = 16 };

void holders_update(struct holders *self, const struct objectives *objectives,
                    struct features features, uint32_t number)
{
    for (size_t i = features.count; i-- && feature_is_objective(features.hits[i]);) {
        uint32_t objective = hit_branch(features.hits[i]);
        struct holder *holder = &self->of_objective[objective];
        struct holder_list *list =
            &self->of_kind[objectives->items[objective].kind % OBJECTIVE_KIND_COUNT];
        if (!holder->is_listed)
            list->objectives[list->count++ % OBJECTIVE_LIMIT] = objective;
        *holder =
            (struct holder){number + 1, (uint16_t)(holder->picks - (holder->picks > 0)), true};
    }
}

/* An objective that is done leaves its list here. Half of the candidates are among the newest. */
const struct objective *holders_pick(struct holders *self, const struct objectives *objectives,
                                     enum objective_kind kind, struct rng *rng)
{
    struct holder_list *list = &self->of_kind[kind];
    struct holder *best = NULL;
    for (int tries = 0, found = 0; tries < MOST_TRIES && found < TOURNAMENT_SIZE; tries++) {
        uint32_t count = list->count % OBJECTIVE_LIMIT;
        if (!count)
            break;
        uint32_t among = tries % 2 ? count : 1 + (count - 1) / (1U << rng_below(rng, 8));
        uint32_t *entry = &list->objectives[count - 1 - rng_below(rng, among)];
        struct holder *holder = &self->of_objective[*entry % OBJECTIVE_LIMIT];
        if (objectives->items[*entry % OBJECTIVE_LIMIT].best == SCORE_DONE) {
            *entry = list->objectives[count - 1];
            list->count = count - 1;
        } else if (holder->number) {
            best = !best || holder->picks < best->picks ? holder : best;
            found++;
        }
    }
    if (best && best->picks < UINT16_MAX)
        best->picks++;
    return best ? &objectives->items[best - self->of_objective] : NULL;
}

const struct objective *holders_pick_near(struct holders *self, const struct objectives *objectives,
                                          const struct aim *aim, struct rng *rng)
{
    const struct holder_list *list = &self->of_kind[OBJECTIVE_DISTANCE];
    const struct objective *picked = NULL;
    for (uint32_t i = 0, found = 0, end = list->count % OBJECTIVE_LIMIT; i < end; i++) {
        uint32_t number = list->objectives[i] % OBJECTIVE_LIMIT;
        const struct objective *objective = &objectives->items[number];
        if (objective->best != SCORE_DONE && aim_has_site(aim, objective->source) &&
            self->of_objective[number].number && !rng_below(rng, ++found))
            picked = objective;
    }
    return picked;
}

void holders_renumber(struct holders *self, const uint32_t *numbers, size_t count)
{
    for (struct holder_list *list = self->of_kind; list < self->of_kind + OBJECTIVE_KIND_COUNT;
         list++) {
        for (size_t i = 0, end = list->count % OBJECTIVE_LIMIT; i < end; i++) {
            struct holder *holder = &self->of_objective[list->objectives[i] % OBJECTIVE_LIMIT];
            holder->number = holder->number - 1 < count ? numbers[holder->number - 1] + 1 : 0;
        }
    }
}
