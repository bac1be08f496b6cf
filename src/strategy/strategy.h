/* A strategy is a source of choices that learns from what they did.
 *
 * The supervisor calls `create` once, and `join` once for each worker. A worker then goes round:
 *
 *     start or adopt;  its source answers each draw of the property;  observe
 *
 * A case that fails is never observed: the worker is replaced, and the next call is `start`. So all
 * that a strategy wants to keep lives in shared memory. A strategy never reads a clock. */
#ifndef BEDIV_STRATEGY_STRATEGY_H
#define BEDIV_STRATEGY_STRATEGY_H

#include "base/error.h"
#include "base/rng.h"
#include "case/domain.h"
#include "case/record.h"
#include "coverage/cmp_log.h"
#include "coverage/seen.h"
#include "diversity/trace_counts.h"

/* How a case came about. */
enum lineage {
    LINEAGE_FRESH,
    LINEAGE_STRUCTURAL, /* a mutation of its parent's structural choices */
    LINEAGE_VALUE,      /* of its value choices */
    LINEAGE_MIXED,      /* of any of its choices */
    LINEAGE_COUNT
};

struct observation {
    bool valid;
    bool new_valid_trace;
    struct novelty novelty;
    size_t branches; /* that the run hit, noisy ones aside */
    struct choices choices;
    struct spans spans;            /* if its source wants them */
    const struct cmp_log *cmp_log; /* NULL unless the strategy asked for them */
    const struct trace *trace;     /* NULL if the case was not measured */
    bool new_trace;
    uint64_t hits_outside; /* what a run does outside its windows, roughly */
    uint64_t input_hash;   /* for a strategy that wants it: of the input, or else of the script */
};

/* Zest's rule for keeping a case. */
static inline bool observation_is_new_coverage(const struct observation *seen)
{
    return seen->novelty.bucket || seen->novelty.valid_branch;
}

/* A libFuzzer harness's own ways to change an input. Either may be NULL. */
typedef size_t custom_mutate(uint8_t *data, size_t size, size_t most, unsigned seed);
typedef size_t custom_cross(const uint8_t *one, size_t one_size, const uint8_t *other,
                            size_t other_size, uint8_t *out, size_t most, unsigned seed);

struct custom_mutator {
    custom_mutate *mutate;
    custom_cross *cross;
};

struct strategy_setup {
    struct shared *shared;
    const struct seen_coverage *seen_coverage;
    size_t max_choices;
    double epsilon; /* BeDivFuzz: how often a coin picks the kind of mutation */
    const struct trace_counts *counts;
    const struct abundance *peer_abundance; /* optional: what other shards count for each branch */
    const struct custom_mutator *mutator;   /* optional */
};

/* One worker's strategy. Each kind embeds this as its first member. */
struct strategy {
    struct source source;
    bool wants_cmp_log; /* of the current case's comparisons */
};

struct strategy_type {
    const char *name;
    const char *summary;

    /* Make what all workers have in common, if there is anything, and one worker's part. */
    void *(*create)(const struct strategy_setup *setup);
    struct strategy *(*join)(const struct strategy_setup *setup, void *common, struct rng rng);

    enum lineage (*start)(struct strategy *strategy);

    /* Starts a case that was made elsewhere: the source passes on what `saved` answers. */
    void (*adopt)(struct strategy *strategy, struct source *saved);

    /* Returns whether the case belongs in the corpus. */
    bool (*observe)(struct strategy *strategy, const struct observation *seen);

    bool wants_input_hash; /* of valid cases */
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

/* NULL if there is none of that name. The error then lists them: "one of ...". */
const struct strategy_type *strategy_find(struct view name, struct error *error);
void strategy_format_help(struct text *out);

#endif
