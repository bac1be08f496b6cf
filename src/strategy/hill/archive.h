/* The cases that `hill` keeps: those that had new features, and those that became a
 * branch's champion. They are the parents for exploring, and the donors for splicing. All workers
 * share the archive. It is larger than the corpus on disk, which has only the first kind.
 * eviction.h says what stays when it is full. */
#ifndef BEDIV_STRATEGY_HILL_ARCHIVE_H
#define BEDIV_STRATEGY_HILL_ARCHIVE_H

#include "shm/append_log.h"
#include "strategy/hill/case_tree.h"
#include "strategy/hill/champions.h"
#include "strategy/hill/holders.h"
#include "strategy/strategy.h"

/* A handle, which is private to each process so that the supervisor can trust it. */
struct archive {
    struct append_log cases;
    uint32_t *novel; /* the numbers of the cases that had new coverage, oldest first */
    struct archive_state {
        _Atomic size_t novel_count, next_for_cmp_log, next_to_convert, next_adopted, adopted_end;
        _Atomic size_t seed_count; /* the first so many of the novel cases come from files */
        bool can_convert;          /* some case has had replaceable choices */
        bool fills_vacancies;      /* the last eviction left some, and there is room to spare */
    } * state;
    struct champions champions[CHAMPIONS_COUNT];
    struct objectives *objectives;
    struct holders *holders;
};

void archive_init(struct archive *self, struct shared *shared, struct objectives *objectives);

/* Room for a case, or NULL if it is too large. Fill it in, and then publish it, which gives its
 * number. This may wait for an eviction, after which no case that was picked before can be used. */
struct case_tree *archive_reserve(const struct archive *self, size_t size);
uint32_t archive_publish(struct archive *self, const struct case_tree *tree, size_t size,
                         const struct trace *trace, struct features features, bool is_novel);

/* Whether a case should be archived as it hits a branch whose champion was evicted. */
bool archive_has_vacancy_for(const struct archive *self, const struct observation *run);

/* The champions that tell whether a case would become one. No valid champion is cheaper than the
 * champion of all runs. */
static inline const struct champions *archive_champions_for(const struct archive *self,
                                                            const struct observation *run)
{
    return &self->champions[run->is_fed ? CHAMPIONS_FED : run->valid ? SCOPE_VALID : SCOPE_ALL];
}

static inline struct case_tree *archive_get(const struct archive *self, size_t number)
{
    return append_log_get(&self->cases, number, &(size_t){0});
}

/* The ways to pick a parent. Each returns NULL if it finds none. */
struct case_tree *archive_pick_holder(struct archive *self, enum objective_kind kind,
                                      struct rng *rng, const struct objective **objective);
struct case_tree *archive_pick_holder_near(struct archive *self, const struct aim *aim,
                                           struct rng *rng, const struct objective **objective);
struct case_tree *archive_pick_rare(struct archive *self, size_t scope, struct rng *rng);
struct case_tree *archive_pick_rare_or_fed(struct archive *self, size_t scope, struct rng *rng);
struct case_tree *archive_pick_for_fields(struct archive *self, struct rng *rng);
struct case_tree *archive_pick_to_convert(struct archive *self, struct rng *rng);
struct case_tree *archive_pick_newest(const struct archive *self, struct rng *rng);
struct case_tree *archive_pick_for_cmp_log(struct archive *self, bool is_costly, struct rng *rng);

#endif
