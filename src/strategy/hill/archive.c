#include "strategy/hill/archive.h"

enum { TOURNAMENT_SIZE = 3 };

void archive_init(struct archive *self, struct shared *shared)
{
    *self = (struct archive){
        append_log_create(shared, STORE_ARCHIVE, PARENTS_MAX_CASES, PARENTS_MAX_BYTES)};
    self->novel = shared_alloc(shared, PARENTS_MAX_CASES * sizeof *self->novel);
    for (size_t scope = 0; scope < SCOPE_COUNT; scope++)
        champions_init(&self->champions[scope], shared);
}

struct case_tree *archive_reserve(const struct archive *self, size_t size)
{
    return append_log_reserve(&self->cases, size);
}

void archive_publish(struct archive *self, const struct case_tree *tree, size_t size,
                     const struct trace *trace, bool has_new_coverage)
{
    uint32_t number = (uint32_t)append_log_publish(&self->cases, tree, size);
    for (size_t scope = 0; scope <= tree->is_valid; scope++)
        champions_update(&self->champions[scope], trace, tree->cost, number);
    if (has_new_coverage)
        self->novel[self->novel_count++ % PARENTS_MAX_CASES] = number;
}

static struct case_tree *get(const struct archive *self, size_t number)
{
    return append_log_get(&self->cases, number, &(size_t){0});
}

struct case_tree *archive_pick_rare(struct archive *self, size_t scope, struct rng *rng)
{
    struct champions *from = &self->champions[self->champions[scope].count ? scope : SCOPE_ALL];
    return from->count ? get(self, champions_pick_rare(from, rng)) : NULL;
}

/* Roughly what will have been spent on a case's children, if it is picked once more. */
static float pick_penalty(const struct case_tree *tree)
{
    return (float)(tree->picks + 1) * tree->cost;
}

/* A candidate's age is log-uniform, so recent cases come up most often but old ones still do. */
struct case_tree *archive_pick_newest(const struct archive *self, struct rng *rng)
{
    uint32_t count = (uint32_t)self->novel_count;
    struct case_tree *best = NULL;
    for (int i = 0; count && i < TOURNAMENT_SIZE; i++) {
        uint32_t youngest = 1U << rng_below(rng, 32 - (uint32_t)__builtin_clz(count));
        uint32_t age = youngest + rng_below(rng, MIN(youngest, count - youngest + 1));
        struct case_tree *candidate = get(self, self->novel[count - age]);
        if (candidate && (!best || pick_penalty(candidate) < pick_penalty(best)))
            best = candidate;
    }
    return best;
}

/* Half of the picks go through the cases with new coverage in order, so that none is missed. */
struct case_tree *archive_pick_for_cmp_log(struct archive *self, struct rng *rng)
{
    if (self->next_for_cmp_log < self->novel_count && rng_below(rng, 2))
        return get(self, self->novel[self->next_for_cmp_log++ % PARENTS_MAX_CASES]);
    return rng_below(rng, 2) ? archive_pick_newest(self, rng)
                             : archive_pick_rare(self, rng_below(rng, SCOPE_COUNT), rng);
}
