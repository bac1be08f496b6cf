/* The cases that `hill` keeps for good: those that had new coverage, and those that became a
 * branch's champion. They are the parents for exploring, and the donors for splicing. All workers
 * share the archive. It is larger than the corpus on disk, which has only the first kind. */
#ifndef BEDIV_STRATEGY_HILL_ARCHIVE_H
#define BEDIV_STRATEGY_HILL_ARCHIVE_H

#include "shm/append_log.h"
#include "strategy/hill/case_tree.h"
#include "strategy/hill/champions.h"

struct archive {
    struct append_log cases;
    uint32_t *novel; /* the numbers of the cases that had new coverage, oldest first */
    _Atomic size_t novel_count, next_for_cmp_log;
    struct champions champions[SCOPE_COUNT];
};

/* The struct itself must be in shared memory. */
void archive_init(struct archive *self, struct shared *shared);

/* Room for a case, or NULL if the archive is full. Fill it in, and then publish it. */
struct case_tree *archive_reserve(const struct archive *self, size_t size);
void archive_publish(struct archive *self, const struct case_tree *tree, size_t size,
                     const struct trace *trace, bool has_new_coverage);

/* Three ways to pick a parent. Each returns NULL while the archive is empty. */
struct case_tree *archive_pick_rare(struct archive *self, size_t scope, struct rng *rng);
struct case_tree *archive_pick_newest(const struct archive *self, struct rng *rng);
struct case_tree *archive_pick_for_cmp_log(struct archive *self, struct rng *rng);

#endif
