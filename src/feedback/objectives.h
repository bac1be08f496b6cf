/* An *objective* is something other than a branch that the search keeps its best case for. A run
 * gives *signals*, each of which is a score for one objective, and it is novel if it beats the best
 * score so far. All workers share the objectives, with no locks. */
#ifndef BEDIV_FEEDBACK_OBJECTIVES_H
#define BEDIV_FEEDBACK_OBJECTIVES_H

#include "shm/mapping.h"

/* The first two are a user's. */
enum objective_kind {
    OBJECTIVE_EVENT,    /* to reach a pair of bd_event; every run that does scores the same */
    OBJECTIVE_MAXIMUM,  /* a label of bd_maximize */
    OBJECTIVE_DISTANCE, /* to bring a comparison nearer to the outcome that it has never had */
    OBJECTIVE_DEPTH,    /* to recurse deeper at a site */
    OBJECTIVE_KIND_COUNT
};

enum { OBJECTIVE_LIMIT = 3 << 16, OBJECTIVE_SLOTS = 1 << 18 };

/* The best score of an objective that has nothing left to offer. */
#define SCORE_DONE UINT64_MAX

struct signal {
    enum objective_kind kind;
    uint32_t source; /* the site of a comparison, or the number of a label */
    uint64_t key;    /* a hash that names the objective */
    uint64_t score;  /* higher is better, and 0 is none */
};

struct objective {
    uint64_t key;
    _Atomic uint64_t best;
    uint32_t source;
    uint8_t kind;
    uint8_t outcomes; /* of a comparison: a bit for each that it has had */
    bool is_valid;    /* a user's objectives are kept apart for valid and for invalid runs */
};

struct objectives {
    _Atomic uint32_t count, of_comparisons;
    _Atomic uint32_t slots[OBJECTIVE_SLOTS]; /* by key: an objective's number plus 1, or 0 */
    struct objective items[OBJECTIVE_LIMIT];
};

static inline bool objective_is_users(enum objective_kind kind)
{
    return kind <= OBJECTIVE_MAXIMUM;
}

static inline size_t objectives_count(const struct objectives *self)
{
    size_t count = self->count;
    return MIN(count, OBJECTIVE_LIMIT);
}

/* NULL if there is none. */
struct objective *objectives_find(struct objectives *self, uint64_t key);

/* The signal's objective, which is made if it is new. NULL if there is no room. */
struct objective *objectives_add(struct objectives *self, const struct signal *signal);

/* In a list of features, an objective stands as a hit with no count. */
static inline uint32_t objectives_feature(const struct objectives *self,
                                          const struct objective *objective)
{
    return (uint32_t)(objective - self->items) << 8;
}

static inline bool feature_is_objective(uint32_t feature)
{
    return !(uint8_t)feature;
}

#endif
