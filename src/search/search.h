/* The search: the engine's state, and the one run loop. A case flows one way: strategy, generator,
 * subject, scan, diversity, and back to the strategy as one observation.
 *
 * The structs here are handles. The supervisor makes them, each worker inherits them, and all that
 * changes is in the shared memory behind them. So a new worker carries on where the last one died.
 */
#ifndef BEDIV_SEARCH_SEARCH_H
#define BEDIV_SEARCH_SEARCH_H

#include "corpus/corpus.h"
#include "corpus/seeds.h"
#include "coverage/tracer.h"
#include "diversity/risk.h"
#include "diversity/trace_counts.h"
#include "executor/worker.h"

/* What all workers have in common. */
struct search {
    const struct settings *settings;
    const struct seeds *seeds;
    struct branches branches;
    struct trace_counts counts;
    bool is_resumed; /* the census knows traces that the frontier has not seen */
    uint64_t earlier_runs;
    struct seen_coverage *seen_coverage;
    struct corpus corpus;
    struct append_log news;
    struct strategy_setup setup;
    void *learnt; /* the strategy's */
    struct progress *progress[MAX_JOBS];

    /* From other shards: cases to run as seeds are run, and each branch's counts. */
    struct corpus imported;
    struct abundance *peer_abundance;
    unsigned
        registry_version; /* it goes up when a guest needs a generator that older workers lack */

    struct control {
        _Atomic bool stop;
        _Atomic unsigned registry_version;
        _Atomic size_t next_seed, next_imported, imported_count;
    } * control;
};

enum { MAX_REJECTIONS = 16 };

/* One worker's counts. Only it writes them, and the supervisor after its death. */
struct progress {
    uint64_t runs, valid, invalid, over_budget;
    uint64_t input_bytes, choices; /* of the valid and invalid runs */
    uint64_t repeats, stable_repeats;
    uint64_t stable_streak, trusted_left;
    struct discoveries discoveries;
    struct yield {
        uint64_t runs, new_valid_traces;
    } lineages[LINEAGE_COUNT];
    bool in_run; /* the current case is a run of the search, not a seed or a repeat */
};

/* These are kept until the worker's first valid run. */
struct rejection {
    const char *key;
    uint64_t count;
    char text[512];
};

/* One worker's part. */
struct searcher {
    struct search *search;
    struct worker worker;
    struct strategy *strategy;
    struct progress *progress;
    struct rejection *rejections; /* MAX_REJECTIONS of them */
    uint32_t *features;           /* of the current case */
    struct tracer tracer;
    struct trace trace, second_trace;
    struct tally tally;
    uint64_t last_counted; /* stands for that trace and its verdict, or is 0 */
    bool last_was_new;
    const struct cmp_log *cmp_log; /* of the current case, if they were noted */
    void *stash, *span_stash;      /* hold the current case during its repeat */
};

void search_init(struct search *search, struct shared *shared, const struct settings *settings,
                 const struct seeds *seeds);
void searcher_init(struct searcher *searcher, struct search *search);

/* The counts of all the workers together. */
struct progress search_progress(const struct search *search);

/* Whether it has made its part of --runs. */
bool searcher_is_spent(const struct searcher *searcher);

/* Gives a searcher its strategy. */
void searcher_join(struct searcher *searcher, uint64_t seed);

/* A worker's job, given its searcher. It runs the seeds, and then searches until told to stop. */
void search_run(void *argument);

#endif
