/* The state of one property's search. run_loop.h has the loop that works on it.
 *
 * The structs here are handles. The supervisor makes them, each worker inherits them, and all that
 * changes is in the shared memory behind them. So a new worker carries on where the last one died.
 */
#ifndef BEDIV_SEARCH_SEARCH_H
#define BEDIV_SEARCH_SEARCH_H

#include "corpus/corpus.h"
#include "corpus/new_inputs.h"
#include "corpus/seeds.h"
#include "coverage/tracer.h"
#include "details/examples.h"
#include "details/generated.h"
#include "diversity/risk.h"
#include "executor/worker.h"
#include "lineup/lineup.h"
#include "shm/safepoint.h"
#include "strategy/strategy.h"

struct search_settings {
    const struct strategy_type *strategy;
    uint64_t seed;
    double epsilon;
    size_t jobs;
    uint64_t runs; /* the budget, which the workers divide among them */
    bool keeps_new_inputs;
    bool saves_corpus; /* and keeps examples and samples for a report */
    bool is_aimed;
    uint64_t store_size; /* in bytes; 0 for the default */
};

/* One worker's counts. Only it writes them, and the supervisor once it has ended. */
struct progress {
    uint64_t runs, valid, invalid, over_budget;
    uint64_t input_bytes, choices; /* of the valid and invalid runs */
    struct allocation_runs {
        uint64_t asked, allocated, failed; /* that called bd_fail_allocations, and so on */
        uint64_t sites;                    /* at which this worker was the first to have one fail */
    } allocation_runs;
    uint64_t repeats, stable_repeats;
    uint64_t stable_streak, repeats_to_skip;
    struct discoveries discoveries;
    struct yield {
        uint64_t runs, new_valid_traces;
    } lineages[LINEAGE_COUNT];
    bool in_seeds;
    size_t seed; /* the number of the one that is running, plus 1, or 0 */
    bool in_run; /* the current case is a run of the search, not a seed or a repeat */
};

/* One worker's part of the search. */
struct searcher {
    struct search *search;
    struct worker worker;
    struct strategy *strategy;
    struct progress *progress;
    struct generated *generated;
    struct alternative_list *alternatives; /* NULL unless they are examined */
    uint32_t *features;                    /* of the current case */
    struct lineup *lineup; /* shared, so that what it has learnt outlives a worker */
    struct tracer tracer;
    struct trace trace, second_trace;
    struct tally tally;
    bool last_was_new;
    float seconds;                 /* that the current case took, if it was timed */
    const struct cmp_log *cmp_log; /* of the current case, if the strategy asked for it */
    void *stash, *span_stash;      /* hold the current case during its repeat */
    uint64_t counted[2048];        /* each stands for a recent trace and its verdict, or is 0 */
};

/* What became of a seed. */
struct seed_result {
    uint8_t fit; /* an enum fit */
    bool is_rejected, has_failed;
};

/* What all workers have in common. */
struct search {
    const struct search_settings *settings;
    const struct seeds *seeds;
    struct seed_result *seed_results; /* shared: one for each seed */
    struct searcher *searchers;       /* one for each job */

    struct branches branches;
    struct trace_counts counts;
    bool is_resumed; /* the counts know traces that the seen coverage does not yet */
    uint64_t earlier_runs;
    struct feedback feedback;
    struct hashset failed_sites; /* of allocations */
    struct aim *aim;             /* NULL unless it is aimed */
    struct generated *generated; /* one for each job */
    struct examples examples;
    struct corpus corpus;
    struct new_inputs new_inputs; /* only if the settings ask for it */
    struct safepoint *safepoint;
    struct strategy_setup setup;
    void *strategy_common; /* what the workers' strategies share */

    /* From other shards: cases to run as seeds are run, and each branch's counts. */
    struct corpus imported;
    struct abundance *peer_abundance;
    unsigned registry_version; /* goes up when an imported case needs a generator that is new */

    /* The supervisor's word to the running workers, and their place in its lists. */
    struct control {
        _Atomic bool stop;
        _Atomic unsigned registry_version; /* a worker that was forked with an older one ends */
        _Atomic size_t next_seed, next_imported, imported_count;
        _Atomic size_t first_imported; /* those before it have been dropped from the list */
    } * control;
};

/* The caller has set `settings` and `seeds`, and zeroed the rest. The search must stay where it is
 * from here on. `has_peers` says whether other shards will add to it. */
void search_init(struct search *search, struct shared *shared, const struct exec_settings *exec,
                 bool has_peers);
void search_free(struct search *search);

/* Makes each worker's strategy. Call it once the counts are restored, before any worker starts. */
void search_seed_strategies(struct search *search, uint64_t seed);

/* The counts of all the workers together. */
struct progress search_progress(const struct search *search);

/* How many of --runs are this worker's. */
uint64_t searcher_share(const struct searcher *searcher);

/* In the worker: gives the cases from now on the search's budget, or one that any seed fits in. */
void searcher_set_budget(struct searcher *searcher, bool fits_any_seed);

/* In the worker: runs one case, and measures it into `trace`. */
static inline enum verdict searcher_execute(struct searcher *searcher, struct source *source,
                                            struct trace *trace)
{
    tracer_start(&searcher->tracer, trace);
    enum verdict verdict = worker_run_case(&searcher->worker.context, source);
    tracer_finish(&searcher->tracer);
    return verdict;
}

/* The same for stored choices, into the second trace. The record gets their outline. */
void searcher_replay(struct searcher *searcher, struct choices choices);

/* The next two bracket a run whose alternatives are to be counted. */
static inline void searcher_list_alternatives(struct searcher *searcher)
{
    if ((searcher->worker.context.c.alternatives = searcher->alternatives))
        searcher->alternatives->count = 0;
}

void searcher_count_alternatives(struct searcher *searcher, enum verdict verdict);

#endif
