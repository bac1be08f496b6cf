/* The cases that `hill` keeps for good: those with new coverage, and each branch's champion. All
 * workers share them. */
#ifndef BEDIV_STRATEGY_HILL_ARCHIVE_H
#define BEDIV_STRATEGY_HILL_ARCHIVE_H

#include "shm/append_log.h"
#include "strategy/hill/case_tree.h"
#include "strategy/hill/weights.h"

struct cabinet {
    struct append_log specimens;
    uint32_t *news; /* the numbers of those with new coverage */
    _Atomic size_t news_count, news_probed;
    struct landscape *landscape;
};

/* The cabinet itself must be in shared memory. */
void cabinet_init(struct cabinet *cabinet, struct shared *shared, struct landscape *landscape);

/* Room for a specimen, or NULL if the cabinet is full. Fill it in, and then publish. */
struct specimen *cabinet_reserve(const struct cabinet *cabinet, size_t size);
void cabinet_publish(struct cabinet *cabinet, const struct specimen *specimen, size_t size,
                     const struct trace *trace, bool is_new);

/* Each of these is NULL while the cabinet is empty. */
struct specimen *cabinet_pick_rare(const struct cabinet *cabinet, size_t side, struct rng *rng);
struct specimen *cabinet_pick_newest(const struct cabinet *cabinet, struct rng *rng);
struct specimen *cabinet_pick_to_probe(struct cabinet *cabinet, struct rng *rng);

#endif
