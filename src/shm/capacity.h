/* The size of each store that a campaign can fill. Shared memory never moves, so every store has a
 * fixed capacity. Some are compacted when they fill (campaign/reclaim.h), and drop only a case that
 * is too large. The others then take in no more. Each counts what it drops, and the campaign goes
 * on and warns at its end. */
#ifndef BEDIV_SHM_CAPACITY_H
#define BEDIV_SHM_CAPACITY_H

#include "base/base.h"

/* X(ID, name, what follows from a drop) */
#define COMPACTED_STORES(X)                                                           \
    X(CORPUS, "the corpus", "cases were not kept")                                    \
    X(IMPORTED, "the list of cases from other shards", "of their cases were not run") \
    X(NEW_INPUTS, "the list of new inputs", "inputs were not saved")                  \
    X(ARCHIVE, "the archive of hill", "cases did not become parents")
#define STORES(X)                                                                             \
    COMPACTED_STORES(X)                                                                       \
    X(IMPORTED_NAMES, "the set of cases taken from other shards", "may have been run twice")  \
    X(QUEUE, "the strategy's queue", "cases did not become parents")                          \
    X(SHAPES, "the set of shapes", "cases with a new shape did not become parents")           \
    X(VALID_INPUTS, "RLCheck's set of inputs", "inputs were rewarded as new, and may not be") \
    X(QTABLE, "RLCheck's table", "states and actions were not learned")

#define STORE_ID(id, name, consequence) STORE_##id,
/* STORE_OTHER is for a cache, and for a store whose owner reports it as said below. */
enum store { STORES(STORE_ID) STORE_OTHER, STORE_COUNT };

static inline bool store_is_compacted(enum store store)
{
#define STORE_IS(id, name, consequence) store == STORE_##id ||
    return COMPACTED_STORES(STORE_IS) false;
}

enum {
    /* Of each store of cases: those that are compacted, and the queue. */
    STORE_MAX_CASES = 1 << 20,
    STORE_DEFAULT_SIZE = 1 << 30, /* in bytes; --store-size gives another */

    VALID_INPUTS_CAPACITY = 12 * 1000 * 1000,
    QTABLE_STATES = 1 << 22, /* with the actions, 300 MiB */
    QTABLE_ACTIONS = 1 << 24,

    /* The set rounds it up to 13,977,600, in 171 MiB. Past that the counts are estimates, and
     * stats.json says so. */
    TRACE_CAPACITY = 12 * 1000 * 1000,
    SKETCH_LIMIT = 1 << 19, /* of columns; the estimate for any later one is coarser */

    /* To pass one of these is an error. */
    BRANCH_LIMIT = 1 << 24, /* a hit has 24 bits for its branch */
    MODULE_LIMIT = 1024,
    MAX_JOBS = 256,
};

#endif
