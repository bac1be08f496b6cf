#include "strategy/hill/archive.h"

/* Past this share of the archive, no case is added only to fill a vacancy. If the champions need
 * more room than there is, they would otherwise evict each other without end. */
#define LOAD_FOR_VACANCIES 0.75

enum { TOURNAMENT_SIZE = 3, ADOPTED_ONE_IN = 4 };

void archive_init(struct archive *self, struct shared *shared, struct objectives *objectives)
{
    *self =
        (struct archive){append_log_create_store(shared, STORE_ARCHIVE), .objectives = objectives};
    self->holders = shared_alloc(shared, sizeof *self->holders);
    self->novel = shared_alloc(shared, STORE_MAX_CASES * sizeof *self->novel);
    self->state = shared_alloc(shared, sizeof *self->state);
    for (size_t scope = 0; scope < CHAMPIONS_COUNT; scope++)
        champions_init(&self->champions[scope], shared);
}

struct case_tree *archive_reserve(const struct archive *self, size_t size)
{
    return append_log_reserve(&self->cases, size);
}

uint32_t archive_publish(struct archive *self, const struct case_tree *tree, size_t size,
                         const struct trace *trace, struct features features, bool is_novel)
{
    uint32_t number = (uint32_t)append_log_publish(&self->cases, tree, size);
    champions_update(&self->champions[tree->is_fed ? CHAMPIONS_FED : SCOPE_ALL], trace, tree->cost,
                     number);
    if (tree->is_valid && !tree->is_fed)
        champions_update(&self->champions[SCOPE_VALID], trace, tree->cost, number);
    holders_update(self->holders, self->objectives, features, number);
    if (tree->is_adopted)
        self->state->adopted_end = number + 1;
    if (is_novel)
        self->novel[self->state->novel_count++ % STORE_MAX_CASES] = number;
    return number;
}

bool archive_has_vacancy_for(const struct archive *self, const struct observation *run)
{
    if (append_log_load(&self->cases) > LOAD_FOR_VACANCIES)
        return self->state->fills_vacancies = false;
    return champions_would_fill_vacancy(archive_champions_for(self, run), run->trace) ||
           (run->valid && !run->is_fed &&
            champions_would_fill_vacancy(&self->champions[SCOPE_ALL], run->trace));
}

static struct case_tree *holder_of(const struct archive *self, const struct objective *objective)
{
    return objective
               ? archive_get(
                     self,
                     self->holders->of_objective[objective - self->objectives->items].number - 1U)
               : NULL;
}

struct case_tree *archive_pick_holder(struct archive *self, enum objective_kind kind,
                                      struct rng *rng, const struct objective **objective)
{
    return holder_of(self, *objective = holders_pick(self->holders, self->objectives, kind, rng));
}

struct case_tree *archive_pick_holder_near(struct archive *self, const struct aim *aim,
                                           struct rng *rng, const struct objective **objective)
{
    return holder_of(self,
                     *objective = holders_pick_near(self->holders, self->objectives, aim, rng));
}

struct case_tree *archive_pick_rare(struct archive *self, size_t scope, struct rng *rng)
{
    bool lacks_valid = scope == SCOPE_VALID && !champions_count(&self->champions[scope]);
    struct champions *from = &self->champions[lacks_valid ? SCOPE_ALL : scope];
    return champions_count(from) ? archive_get(self, champions_pick_rare(from, rng)) : NULL;
}

struct case_tree *archive_pick_rare_or_fed(struct archive *self, size_t scope, struct rng *rng)
{
    bool is_fed = champions_count(&self->champions[CHAMPIONS_FED]) && rng_below(rng, 2);
    return archive_pick_rare(self, is_fed ? CHAMPIONS_FED : scope, rng);
}

/* Roughly what will have been spent on a case's children, if it is picked once more. */
static float pick_penalty(const struct case_tree *tree)
{
    return (float)(tree->picks + 1) * tree->cost;
}

/* A candidate's age is log-uniform, so recent cases come up most often but old ones still do. */
struct case_tree *archive_pick_newest(const struct archive *self, struct rng *rng)
{
    uint32_t count = (uint32_t)self->state->novel_count;
    struct case_tree *best = NULL;
    for (int i = 0; count && i < TOURNAMENT_SIZE; i++) {
        uint32_t youngest = 1U << rng_below(rng, 32 - (uint32_t)__builtin_clz(count));
        uint32_t age = youngest + rng_below(rng, MIN(youngest, count - youngest + 1));
        struct case_tree *candidate = archive_get(self, self->novel[count - age]);
        if (candidate && (!best || pick_penalty(candidate) < pick_penalty(best)))
            best = candidate;
    }
    return best;
}

/* All that descends from a seed inherits its fields. */
struct case_tree *archive_pick_for_fields(struct archive *self, struct rng *rng)
{
    size_t seeds = self->state->seed_count;
    struct case_tree *seed =
        seeds
            ? archive_get(self, self->novel[rng_below(rng, (uint32_t)MIN(seeds, STORE_MAX_CASES))])
            : NULL;
    if (seed && !rng_below(rng, 1U + seed->field_searches * seed->field_searches))
        return seed;
    return rng_below(rng, 2) ? archive_pick_newest(self, rng)
                             : archive_pick_rare_or_fed(self, SCOPE_ALL, rng);
}

/* Half of the picks give none, which leaves the turn to the cases that are fed already. */
struct case_tree *archive_pick_to_convert(struct archive *self, struct rng *rng)
{
    struct archive_state *state = self->state;
    if (!state->can_convert || rng_below(rng, 2))
        return NULL;
    while (state->next_to_convert < state->novel_count) {
        struct case_tree *tree =
            archive_get(self, self->novel[state->next_to_convert++ % STORE_MAX_CASES]);
        if (tree && !tree->is_fed)
            return tree;
    }
    return NULL;
}

/* A saved case may have been kept for a comparison, which only a logged run can show. */
static struct case_tree *next_adopted(struct archive *self)
{
    while (self->state->next_adopted < self->state->adopted_end) {
        struct case_tree *tree = archive_get(self, self->state->next_adopted++);
        if (tree && tree->is_adopted)
            return tree;
    }
    return NULL;
}

/* Half of the picks go through the cases with new coverage in order, so that none is missed. */
struct case_tree *archive_pick_for_cmp_log(struct archive *self, bool is_costly, struct rng *rng)
{
    if (!is_costly && self->state->next_adopted < self->state->adopted_end &&
        !rng_below(rng, ADOPTED_ONE_IN))
        return next_adopted(self);
    if (!is_costly && self->state->next_for_cmp_log < self->state->novel_count && rng_below(rng, 2))
        return archive_get(self, self->novel[self->state->next_for_cmp_log++ % STORE_MAX_CASES]);
    return rng_below(rng, 2) ? archive_pick_newest(self, rng)
                             : archive_pick_rare_or_fed(self, rng_below(rng, SCOPE_COUNT), rng);
}
