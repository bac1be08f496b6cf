/* A strategy decides which cases to try. It answers the generator's draws, as a source of choices
 * (case/domain.h), and learns from what each run did.
 *
 * The supervisor calls `create` once, and then `join` once for each job, before it forks. A worker
 * takes over its job's strategy, and repeats three steps:
 *
 *     1. `start` prepares a new case, or `adopt` prepares a saved one.
 *     2. The property runs, and the strategy's `source` answers each draw.
 *     3. `observe` is told the outcome, and says whether the case belongs in the corpus.
 *
 * A case that fails or is cut short is never observed: the worker is replaced, and step 1 comes
 * next. So whatever a strategy must remember belongs in memory from shared_alloc. To make one seed
 * give one campaign, a strategy takes all its randomness from the rng that `join` is given, and
 * never reads a clock itself.
 *
 * To add a strategy, start from random.c, which is the smallest:
 *
 *     1. In a new file under src/strategy/, which the build finds by itself, define a struct for
 *        one worker's state. Its first member must be a `struct strategy`.
 *     2. Write the callbacks, and put them in a `const struct strategy_type` with a name. To
 *        answer some draws yourself, set the source's `supply`; stream_decode can do the rest.
 *     3. Declare that at the end of this file, and list it in `strategy_types` in strategy.c.
 *
 * --strategy, --help and `bediv compare` then know it. Describe it in docs/strategies.md and
 * share/bediv.1. */
#ifndef BEDIV_STRATEGY_STRATEGY_H
#define BEDIV_STRATEGY_STRATEGY_H

#include "base/error.h"
#include "base/rng.h"
#include "case/domain.h"
#include "case/record.h"
#include "diversity/trace_counts.h"
#include "feedback/aim.h"
#include "feedback/feedback.h"

/* How a case came about. */
enum lineage {
    LINEAGE_FRESH,
    LINEAGE_STRUCTURAL, /* a mutation of its parent's structural choices */
    LINEAGE_VALUE,      /* of its value choices */
    LINEAGE_MIXED,      /* of any of its choices */
    LINEAGE_COUNT
};

/* What one run did. */
struct observation {
    bool valid;
    bool new_valid_trace;   /* no valid run has had this trace before */
    struct novelty novelty; /* the features that the run added */
    size_t branches;        /* how many the run hit, not counting noisy ones */
    struct choices choices;
    struct view input;
    bool is_fed;
    struct replaceable replaceable;
    struct spans spans;            /* empty unless the source has `wants_spans` */
    const struct cmp_log *cmp_log; /* NULL unless the strategy set `cmp_watch` */
    const struct event_log *events;
    const struct trace *trace; /* NULL if the case was not measured */
    bool new_trace;            /* no run has had this trace before */
    uint64_t hits_outside;     /* roughly, a run's hits outside bd_begin and bd_end */
    float seconds;             /* that it took, if the strategy set `wants_seconds`; or 0 */
    uint64_t input_hash;       /* with `wants_input_hash`: of the input, or else of the choices */
};

/* Zest's rule for keeping a case, in which a user's objectives count as branches. */
static inline bool observation_has_new_coverage(const struct observation *run)
{
    const struct novelty *novelty = &run->novelty;
    return novelty->coverage.bucket || novelty->coverage.valid_branch || novelty->event ||
           novelty->maximum;
}

/* A libFuzzer harness's LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver. Either may be
 * NULL. */
typedef size_t custom_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed);
typedef size_t custom_cross(const uint8_t *one, size_t one_size, const uint8_t *other,
                            size_t other_size, uint8_t *out, size_t max_size, unsigned seed);

struct custom_mutator {
    custom_mutate *mutate;
    custom_cross *cross;
};

/* What the campaign gives a strategy to work with. */
struct strategy_setup {
    struct shared *shared;
    struct feedback feedback;
    size_t max_choices;
    double epsilon; /* BeDivFuzz: how often a coin picks the kind of mutation */
    const struct trace_counts *counts;
    const struct abundance *peer_abundance; /* optional: what other shards count for each branch */
    const struct custom_mutator *mutator;   /* optional */
    const struct aim *aim;                  /* the same */
};

/* One worker's strategy. Each kind embeds this as its first member. */
struct strategy {
    struct source source;

    /* `start` may set this, to have the case's comparisons logged. */
    const struct cmp_watch *cmp_watch;

    /* `start` may set this, to have it timed. That is ignored in a campaign that is to be
     * repeatable. */
    bool wants_seconds;

    /* `observe` may set these, to have the case kept for them and not for its novelty. */
    struct features features;
};

struct strategy_type {
    const char *name;
    const char *summary;

    /* `create` makes the state that all workers share, and may be NULL. `join` is given that state
     * as `common`, and makes one worker's own. */
    void *(*create)(const struct strategy_setup *setup);
    struct strategy *(*join)(const struct strategy_setup *setup, void *common, struct rng rng);

    /* Prepares the source for a new case. The lineage is only for the statistics. */
    enum lineage (*start)(struct strategy *strategy);

    /* Prepares for a case that was made elsewhere, such as a seed or one from a saved corpus. The
     * source must pass on the answers of `saved`. */
    void (*adopt)(struct strategy *strategy, struct source *saved);

    /* Returns whether the case belongs in the corpus. */
    bool (*observe)(struct strategy *strategy, const struct observation *run);

    bool wants_input_hash; /* whether observations of valid cases need `input_hash` */

    /* Optional. The supervisor calls it while the workers wait at a safepoint (shm/safepoint.h),
     * which is between cases or after a case has run, to compact a store that is full. */
    void (*reclaim)(void *common);
};

static inline void *strategy_create(const struct strategy_type *type,
                                    const struct strategy_setup *setup)
{
    return type->create ? type->create(setup) : NULL;
}

extern const struct strategy_type strategy_hill, strategy_bediv_structure, strategy_bediv_simple,
    strategy_zest, strategy_rlcheck, strategy_random;

/* The default comes first, and NULL last. */
extern const struct strategy_type *const strategy_types[];

/* Returns NULL if no strategy has that name. The error then lists the names: "one of ...". */
const struct strategy_type *strategy_find(struct view name, struct error *error);
void strategy_format_help(struct text *out);

#endif
