#include "search/search.h"

#include "case/replay.h"
#include "executor/target.h"

static void init_searcher(struct searcher *searcher, struct search *search,
                          const struct exec_settings *exec)
{
    struct shared *shared = search->setup.shared;
    struct worker_context *context = &searcher->worker.context;
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    scan_variants(variants);

    searcher->search = search;
    worker_init(&searcher->worker, shared, exec, exec->max_choices + search->seeds->largest_cost);
    context->reporting = REPORT_NEW;
    searcher->progress = shared_alloc(shared, sizeof *searcher->progress);
    searcher->tracer = tracer_create(shared, &search->branches, variants[0].scan);
    tracer_attach(&searcher->tracer);
    *searcher->tracer.hits_outside = exec->executor->cost_of_case;
    /* A measured cost would keep a given number of runs from being repeated. */
    if (search->settings->runs == UINT64_MAX)
        searcher->worker.context.cost_of_case = searcher->tracer.hits_outside;
    context->c.meter = &searcher->tracer.meter;
    searcher->trace = tracer_new_trace(shared);
    searcher->second_trace = tracer_new_trace(shared);
    searcher->tally = trace_counts_new_tally(shared, &search->counts, searcher->trace.hits);
    searcher->generated = &search->generated[searcher - search->searchers];
    if (search->settings->saves_corpus && exec->property != &target_property)
        searcher->alternatives = private_alloc(shared, sizeof *searcher->alternatives);
    searcher->features = private_alloc(shared, FEATURES_PER_RUN * sizeof *searcher->features);
    searcher->stash = private_alloc(shared, search->setup.max_choices * sizeof(struct choice));
    searcher->lineup = shared_alloc(shared, sizeof *searcher->lineup);
    searcher->span_stash =
        private_alloc(shared, (context->c.record.span_capacity + 1) * sizeof(struct span));
}

void search_init(struct search *search, struct shared *shared, const struct exec_settings *exec,
                 bool has_peers)
{
    const struct search_settings *settings = search->settings;
    shared->store_size = settings->store_size;
    search->safepoint = safepoint_of(shared);
    search->branches = branches_create(shared);
    search->counts = trace_counts_create(shared, TRACE_CAPACITY);
    search->feedback = feedback_create(shared);
    search->failed_sites = hashset_create(shared, STORE_OTHER, STORE_MAX_CASES);
    search->aim = settings->is_aimed ? shared_alloc(shared, sizeof *search->aim) : NULL;
    search->generated = shared_alloc(shared, settings->jobs * sizeof *search->generated);
    if (settings->saves_corpus)
        search->examples = examples_create(shared);
    search->corpus = corpus_create(shared, STORE_CORPUS);
    search->corpus.files = search->seeds->are_only_replayed ? 0 : search->seeds->files;
    if (settings->keeps_new_inputs)
        search->new_inputs = new_inputs_create(shared);
    if (has_peers) {
        search->imported = corpus_create(shared, STORE_IMPORTED);
        search->peer_abundance =
            shared_alloc(shared, BRANCH_LIMIT * sizeof *search->peer_abundance);
    }
    search->setup = (struct strategy_setup){shared,
                                            search->feedback,
                                            worker_budget(exec, exec->max_choices).ceiling,
                                            settings->epsilon,
                                            &search->counts,
                                            search->peer_abundance,
                                            target_mutator(exec),
                                            search->aim};
    search->strategy_common = strategy_create(settings->strategy, &search->setup);
    search->seed_results =
        shared_alloc(shared, search->seeds->count * sizeof *search->seed_results);
    search->control = shared_alloc(shared, sizeof *search->control);
    search->searchers = memory_zeroed(settings->jobs, sizeof *search->searchers);
    for (size_t i = 0; i < settings->jobs; i++)
        init_searcher(&search->searchers[i], search, exec);
}

void search_free(struct search *search)
{
    for (size_t i = 0; search->searchers && i < search->settings->jobs; i++)
        worker_free(&search->searchers[i].worker);
    free(search->searchers);
    corpus_free(&search->corpus);
}

void search_seed_strategies(struct search *search, uint64_t seed)
{
    for (size_t i = 0; i < search->settings->jobs; i++)
        search->searchers[i].strategy = search->settings->strategy->join(
            &search->setup, search->strategy_common, rng_seeded(seed + rng_mix(i)));
}

/* A worker counts a run before its verdict, so it is read after that. */
static void add_progress(struct progress *sum, const struct progress *own)
{
    sum->over_budget += own->over_budget;
    sum->valid += own->valid;
    sum->invalid += own->invalid;
    atomic_thread_fence(memory_order_acquire);
    sum->runs += own->runs;
    sum->input_bytes += own->input_bytes;
    sum->choices += own->choices;
    sum->allocation_runs.asked += own->allocation_runs.asked;
    sum->allocation_runs.allocated += own->allocation_runs.allocated;
    sum->allocation_runs.failed += own->allocation_runs.failed;
    sum->allocation_runs.sites += own->allocation_runs.sites;
    sum->stable_repeats += own->stable_repeats;
    sum->repeats += own->repeats;
    sum->discoveries.count += own->discoveries.count;
    sum->discoveries.run_weight += own->discoveries.run_weight;
    sum->discoveries.branch_weight += own->discoveries.branch_weight;
    for (size_t i = 0; i < LINEAGE_COUNT; i++) {
        sum->lineages[i].runs += own->lineages[i].runs;
        sum->lineages[i].new_valid_traces += own->lineages[i].new_valid_traces;
    }
}

struct progress search_progress(const struct search *search)
{
    struct progress sum = {0};
    for (size_t i = 0; i < search->settings->jobs; i++)
        add_progress(&sum, search->searchers[i].progress);
    return sum;
}

uint64_t searcher_share(const struct searcher *searcher)
{
    const struct search_settings *settings = searcher->search->settings;
    return settings->runs / settings->jobs +
           (searcher->tally.worker < settings->runs % settings->jobs);
}

/* The record has room for any seed, but a strategy only for the search's budget. */
void searcher_set_budget(struct searcher *searcher, bool fits_any_seed)
{
    struct worker_context *context = &searcher->worker.context;
    size_t extra = fits_any_seed ? searcher->search->seeds->largest_cost : 0;
    context->c.budget = worker_budget(context->settings, context->settings->max_choices + extra);
    context->c.only_ascii = context->settings->only_ascii && !fits_any_seed;
    context->c.record.span_capacity = record_most_spans(context->c.budget.ceiling);
}

void searcher_replay(struct searcher *searcher, struct choices choices)
{
    struct replay replay = replay_of(choices);
    bd_case *c = &searcher->worker.context.c;
    bool kept_outline = c->keeps_outline;
    c->keeps_outline = true;
    searcher_list_alternatives(searcher);
    enum verdict verdict = searcher_execute(searcher, &replay.source, &searcher->second_trace);
    /* A kept case can clear an alternative. But it is no sample, and may be replayed many times. */
    if (verdict == VERDICT_VALID)
        searcher_count_alternatives(searcher, verdict);
    c->alternatives = NULL;
    c->keeps_outline = kept_outline;
}

void searcher_count_alternatives(struct searcher *searcher, enum verdict verdict)
{
    searcher->worker.context.c.alternatives = NULL;
    if (searcher->alternatives)
        generated_count_alternatives(searcher->generated, searcher->alternatives,
                                     verdict == VERDICT_VALID);
}
