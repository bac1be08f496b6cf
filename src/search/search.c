#include "search/search.h"

#include "case/replay.h"
#include "corpus/news.h"
#include "executor/target.h"

enum {
    /* Each case with new coverage is repeated, and so is one run in this many. That keeps the
     * estimate of stability current, and the same under every strategy. */
    REPEAT_PERIOD = 1024,
    /* After each so many stable repeats in a row, one more such case goes without one. */
    REPEATS_TO_TRUST = 64,
    MOST_TRUSTED = 15,
    OTHERS_COMPARED = 4,
    /* How long a property may take to show that it calls bd_begin. */
    RUNS_TO_LEARN_WINDOW = 1000,
};

void search_init(struct search *search, struct shared *shared, const struct settings *settings,
                 const struct seeds *seeds)
{
    *search = (struct search){.settings = settings, .seeds = seeds};
    search->branches = branches_create(shared);
    search->counts = trace_counts_create(shared, TRACE_CAPACITY);
    search->seen_coverage = seen_create(shared);
    search->corpus = corpus_create(shared);
    search->corpus.files = settings->is_test ? 0 : seeds->files;
    if (settings->shard) {
        search->imported = corpus_create(shared);
        search->peer_abundance =
            shared_alloc(shared, BRANCH_LIMIT * sizeof *search->peer_abundance);
    }
    search->setup = (struct strategy_setup){
        shared,          search->seen_coverage,  settings->max_choices,   settings->epsilon,
        &search->counts, search->peer_abundance, target_mutator(settings)};
    if (!settings->out)
        search->news = news_create(shared);
    search->learnt = strategy_create(settings->strategy, &search->setup);
    search->control = shared_alloc(shared, sizeof *search->control);
}

void searcher_init(struct searcher *searcher, struct search *search)
{
    const struct settings *settings = search->settings;
    struct shared *shared = search->setup.shared;
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    scan_variants(variants);
    *searcher = (struct searcher){.search = search};
    worker_init(&searcher->worker, shared, settings,
                settings->max_choices + search->seeds->largest_cost);
    searcher->worker.reporting = REPORT_NEW;
    searcher->progress = shared_alloc(shared, sizeof *searcher->progress);
    searcher->tracer = tracer_create(shared, &search->branches, variants[0].scan);
    tracer_attach(&searcher->tracer);
    searcher->worker.c.meter = &searcher->tracer.meter;
    searcher->trace = tracer_new_trace(shared);
    searcher->second_trace = tracer_new_trace(shared);
    searcher->tally = trace_counts_new_tally(shared, &search->counts, searcher->trace.hits);
    search->progress[searcher->tally.worker] = searcher->progress;
    searcher->rejections = shared_alloc(shared, MAX_REJECTIONS * sizeof *searcher->rejections);
    searcher->features = private_alloc(shared, BRANCH_LIMIT * sizeof *searcher->features);
    searcher->stash = private_alloc(shared, settings->max_choices * sizeof(struct choice));
    searcher->span_stash =
        private_alloc(shared, (searcher->worker.c.record.span_capacity + 1) * sizeof(struct span));
}

void searcher_join(struct searcher *searcher, uint64_t seed)
{
    const struct search *search = searcher->search;
    searcher->strategy = search->settings->strategy->join(
        &search->setup, search->learnt, rng_seeded(seed + rng_mix(searcher->tally.worker)));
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
        add_progress(&sum, search->progress[i]);
    return sum;
}

static uint64_t share_of_runs(const struct searcher *searcher)
{
    const struct settings *settings = searcher->search->settings;
    return settings->runs / settings->jobs +
           (searcher->tally.worker < settings->runs % settings->jobs);
}

bool searcher_is_spent(const struct searcher *searcher)
{
    return searcher->progress->runs >= share_of_runs(searcher);
}

static inline enum verdict execute(struct searcher *searcher, struct source *source,
                                   struct trace *trace)
{
    tracer_start(&searcher->tracer, trace);
    enum verdict verdict = worker_run_case(&searcher->worker, source);
    tracer_finish(&searcher->tracer);
    return verdict;
}

static void execute_choices(struct searcher *searcher, struct choices choices)
{
    struct replay replay = replay_of(choices);
    execute(searcher, &replay.source, &searcher->second_trace);
}

/* Any case disturbs the subject's state, so it is the shortest of a few. */
static void run_another(struct searcher *searcher)
{
    const struct corpus *corpus = &searcher->search->corpus;
    size_t kept = append_log_count(&corpus->cases);
    struct rng rng = rng_seeded(searcher->progress->repeats);
    size_t shortest = 0;
    for (int i = 0; kept && i < OTHERS_COMPARED; i++) {
        size_t index = rng_below(&rng, (uint32_t)kept);
        if (!i || corpus_size_of(corpus, index) < corpus_size_of(corpus, shortest))
            shortest = index;
    }
    struct choices other;
    if (corpus_get(corpus, shortest, &other))
        execute_choices(searcher, other);
}

/* Runs the current case again, after another, and masks the counters that then differ. */
static void repeat(struct searcher *searcher, struct observation *seen)
{
    struct progress *progress = searcher->progress;
    seen->choices = choices_copy(&seen->choices, searcher->stash);
    seen->spans.items = memcpy(searcher->span_stash, seen->spans.items,
                               (seen->spans.count + 1) * sizeof(struct span));
    run_another(searcher);
    execute_choices(searcher, seen->choices);
    progress->repeats++;
    bool is_stable = searcher->second_trace.hash == searcher->trace.hash;
    progress->stable_repeats += is_stable;
    progress->stable_streak = is_stable ? progress->stable_streak + 1 : 0;
    progress->trusted_left = MIN(progress->stable_streak / REPEATS_TO_TRUST, MOST_TRUSTED);
    if (!is_stable)
        tracer_mask_differences(&searcher->tracer, &searcher->trace, &searcher->second_trace);
}

static bool goes_on_trust(struct progress *progress)
{
    bool is_trusted = progress->trusted_left > 0;
    progress->trusted_left -= is_trusted;
    return is_trusted;
}

/* A case that was rejected before any bd_begin has the generator's coverage and nothing else. That
 * must not count if the property turns out to have a window, so such a case waits for the answer.
 */
static bool is_measured(const struct searcher *searcher, enum verdict verdict)
{
    const struct progress *progress = searcher->progress;
    if (verdict != VERDICT_INVALID)
        return verdict == VERDICT_VALID;
    return progress->valid || progress->runs > RUNS_TO_LEARN_WINDOW || *searcher->tracer.windowed ||
           !case_program_has_windows();
}

/* Noise is masked before the trace is counted. A seed moves the frontier, but it is no run and
 * stays out of the census; if that was restored, so is the seed's noise. */
static inline void measure(struct searcher *searcher, bool is_run, struct observation *seen)
{
    const struct search *search = searcher->search;
    const struct tally *tally = &searcher->tally;
    const struct trace *trace = &searcher->trace;
    struct progress *progress = searcher->progress;
    seen->trace = trace;
    bool is_due = is_run && progress->runs % REPEAT_PERIOD == 0;
    /* A child often takes the path that its sibling just took. */
    if (trace->hash + seen->valid + 1 == searcher->last_counted && !is_due)
        return;
    /* A known trace can add nothing, so most runs stop at the lookup. But while most traces are
     * new, the spreading comes first and fills the wait for the census's memory. */
    bool is_marked = searcher->last_was_new || trace_counts_peek(tally, trace->hash, seen->valid);
    if (is_marked) {
        trace_counts_prefetch(tally, trace->hash, seen->valid);
        size_t fresh = columns_mark(&tally->marks, trace->hits, trace->count);
        if (UNLIKELY(fresh) && is_run)
            discoveries_add(&progress->discoveries,
                            search->earlier_runs + search_progress(search).runs, fresh);
    }
    bool may_be_novel =
        is_marked ? columns_have_new_bucket(&tally->marks, seen->valid) : search->is_resumed;
    bool is_novel = may_be_novel && seen_would_grow(search->seen_coverage, trace, seen->valid);
    searcher->last_was_new = is_marked && trace_counts_peek(tally, trace->hash, seen->valid);
    if (is_due || (is_novel && (is_run || !search->is_resumed) && !goes_on_trust(progress)))
        repeat(searcher, seen);
    if (is_novel)
        seen->novelty = seen_add(search->seen_coverage, trace, seen->valid, searcher->features);
    unsigned new_to =
        is_run && searcher->last_was_new ? trace_counts_add(tally, trace, seen->valid) : 0;
    seen->new_trace = new_to & NEW_TO_ALL;
    seen->new_valid_trace = new_to & NEW_TO_VALID;
    if (is_marked)
        columns_clear_marks(&tally->marks);
    searcher->last_counted = is_run ? trace->hash + seen->valid + 1 : 0;
    seen->branches = trace->quiet;
}

static void add_news(const struct searcher *searcher, bool is_run)
{
    const struct search *search = searcher->search;
    news_add(&search->news,
             (struct news){is_run ? search_progress(search).runs : 0, search->control->next_seed,
                           search->seen_coverage->covered, search->seen_coverage->buckets_reached},
             record_input(&searcher->worker.c.record));
}

/* Returns whether the case had a trace that was new among valid runs. */
static inline bool observe(struct searcher *searcher, enum verdict verdict, bool is_run)
{
    const struct search *search = searcher->search;
    const struct record *record = &searcher->worker.c.record;
    struct observation seen = {.valid = verdict == VERDICT_VALID,
                               .choices = record_choices(record),
                               .spans = record_spans(record),
                               .cmp_log = searcher->cmp_log,
                               .hits_outside = *searcher->tracer.hits_outside};
    if (UNLIKELY(search->settings->strategy->wants_input_hash) && seen.valid)
        seen.input_hash =
            record->state->has_input ? record_input_hash(record) : choices_hash(&seen.choices);
    if (is_measured(searcher, verdict))
        measure(searcher, is_run, &seen);
    if (UNLIKELY(seen.novelty.valid_bucket) && !search->settings->out)
        add_news(searcher, is_run);
    if (search->settings->strategy->observe(searcher->strategy, &seen))
        corpus_add(&search->corpus, &seen.choices,
                   (struct features){searcher->features, seen.novelty.features, seen.valid});
    return seen.new_valid_trace;
}

static void note_rejection(struct rejection *rejections, const bd_case *c)
{
    for (size_t i = 0; i < MAX_REJECTIONS; i++) {
        struct rejection *rejection = &rejections[i];
        if (!rejection->key) {
            snprintf(rejection->text, sizeof rejection->text, "%s assumes %s", c->rejected_at,
                     c->rejected_for);
            rejection->key = c->rejected_at;
        }
        if (rejection->key == c->rejected_at) {
            rejection->count++;
            return;
        }
    }
}

static inline void run_once(struct searcher *searcher)
{
    struct progress *progress = searcher->progress;
    struct strategy *strategy = searcher->strategy;
    struct yield *yield =
        &progress->lineages[searcher->search->settings->strategy->start(strategy)];
    yield->runs++;
    progress->runs++;
    progress->in_run = true;
    searcher->cmp_log = UNLIKELY(strategy->wants_cmp_log) ? cmp_log_start() : NULL;
    enum verdict verdict = execute(searcher, &strategy->source, &searcher->trace);
    if (UNLIKELY(searcher->cmp_log))
        cmp_log_stop();
    progress->in_run = false;
    progress->valid += verdict == VERDICT_VALID;
    progress->invalid += verdict != VERDICT_VALID;
    progress->over_budget += verdict == VERDICT_OVER_BUDGET;
    progress->input_bytes += searcher->worker.c.record.state->input_size;
    progress->choices += searcher->worker.c.record.state->choice_count;
    if (UNLIKELY(!progress->valid) && verdict == VERDICT_INVALID)
        note_rejection(searcher->rejections, &searcher->worker.c);
    yield->new_valid_traces += observe(searcher, verdict, true);
}

static void adopt(struct searcher *searcher, struct choices choices)
{
    const struct settings *settings = searcher->search->settings;
    struct replay replay = replay_of(choices);
    searcher->worker.c.budget = settings->max_choices;
    settings->strategy->adopt(searcher->strategy, &replay.source);
    observe(searcher, execute(searcher, &searcher->strategy->source, &searcher->trace), false);
}

/* Returns false if this worker is too old for them. The era rises before the count does. */
static bool run_imported(struct searcher *searcher)
{
    const struct search *search = searcher->search;
    struct control *control = search->control;
    size_t count = control->imported_count;
    if (control->registry_version != search->registry_version)
        return false;
    struct choices choices;
    for (size_t index = 0; !control->stop && (index = control->next_imported) < count;)
        if (atomic_compare_exchange_strong(&control->next_imported, &index, index + 1) &&
            corpus_get(&search->imported, index, &choices))
            adopt(searcher, choices);
    return true;
}

static void run_seeds(struct searcher *searcher)
{
    const struct search *search = searcher->search;
    bd_case *c = &searcher->worker.c;
    while (!search->control->stop && search->control->next_seed < search->seeds->count) {
        size_t index = search->control->next_seed++;
        if (index < search->seeds->count && search->settings->is_test) {
            c->budget = c->record.capacity;
            execute_choices(searcher, search->seeds->cases[index].choices);
        } else if (index < search->seeds->count) {
            adopt(searcher, search->seeds->cases[index].choices);
        }
    }
}

void search_run(void *argument)
{
    struct searcher *searcher = argument;
    const struct search *search = searcher->search;
    searcher->progress->in_run = false;
    run_seeds(searcher);
    searcher->worker.c.budget = search->settings->max_choices;
    /* A test's record has room for its saved cases, but a strategy only for the budget. */
    searcher->worker.c.record.span_capacity =
        RECORD_SPANS_PER_CHOICE * search->settings->max_choices;
    const struct control *control = search->control;
    for (uint64_t share = share_of_runs(searcher);; run_once(searcher))
        if ((UNLIKELY(control->next_imported < control->imported_count) &&
             !run_imported(searcher)) ||
            searcher->progress->runs >= share || control->stop)
            return;
}
