#include "campaign/search.h"

#include "campaign/news.h"
#include "campaign/target.h"
#include "case/replay.h"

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
    search->census = census_create(shared, CENSUS_CAPACITY);
    search->frontier = frontier_create(shared);
    search->corpus = corpus_create(shared);
    search->corpus.files = settings->is_test ? 0 : seeds->files;
    if (settings->shard) {
        search->guests = corpus_create(shared);
        search->elsewhere = shared_alloc(shared, BRANCH_LIMIT * sizeof *search->elsewhere);
    }
    search->setup = (struct strategy_setup){
        shared,          search->frontier,  settings->max_choices,   settings->epsilon,
        &search->census, search->elsewhere, target_mutator(settings)};
    if (!settings->out)
        search->news = news_create(shared);
    search->learnt = strategy_create(settings->strategy, &search->setup);
    search->orders = shared_alloc(shared, sizeof *search->orders);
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
    searcher->tally = census_new_tally(shared, &search->census, searcher->trace.hits);
    search->progress[searcher->tally.worker] = searcher->progress;
    searcher->rejections = shared_alloc(shared, MAX_REJECTIONS * sizeof *searcher->rejections);
    searcher->claims = shared_scratch(shared, BRANCH_LIMIT * sizeof *searcher->claims);
    searcher->stash = shared_scratch(shared, settings->max_choices * sizeof(struct choice));
    searcher->span_stash =
        shared_scratch(shared, (searcher->worker.c.record.span_capacity + 1) * sizeof(struct span));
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

static void execute_script(struct searcher *searcher, struct script script)
{
    struct replay replay = replay_of(script);
    execute(searcher, &replay.source, &searcher->second_trace);
}

/* Any case disturbs the subject's state, so it is the shortest of a few. */
static void run_another(struct searcher *searcher)
{
    const struct corpus *corpus = &searcher->search->corpus;
    size_t kept = log_count(&corpus->cases);
    struct rng rng = rng_seeded(searcher->progress->repeats);
    size_t shortest = 0;
    for (int i = 0; kept && i < OTHERS_COMPARED; i++) {
        size_t index = rng_below(&rng, (uint32_t)kept);
        if (!i || corpus_size_of(corpus, index) < corpus_size_of(corpus, shortest))
            shortest = index;
    }
    struct script other;
    if (corpus_get(corpus, shortest, &other))
        execute_script(searcher, other);
}

/* Runs the current case again, after another, and masks the counters that then differ. */
static void repeat(struct searcher *searcher, struct observation *seen)
{
    struct progress *progress = searcher->progress;
    seen->script = script_copy(&seen->script, searcher->stash);
    seen->spans.items = memcpy(searcher->span_stash, seen->spans.items,
                               (seen->spans.count + 1) * sizeof(struct span));
    run_another(searcher);
    execute_script(searcher, seen->script);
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
    bool is_spread = searcher->last_was_new || census_peek(tally, trace->hash, seen->valid);
    if (is_spread) {
        census_prefetch(tally, trace->hash, seen->valid);
        size_t fresh = spread_mark(&tally->spread, trace->hits, trace->count);
        if (UNLIKELY(fresh) && is_run)
            discoveries_add(&progress->discoveries,
                            search->earlier_runs + search_progress(search).runs, fresh);
    }
    bool may_advance = is_spread ? spread_sift(&tally->spread, seen->valid) : search->is_resumed;
    bool advances = may_advance && frontier_would_advance(search->frontier, trace, seen->valid);
    searcher->last_was_new = is_spread && census_peek(tally, trace->hash, seen->valid);
    if (is_due || (advances && (is_run || !search->is_resumed) && !goes_on_trust(progress)))
        repeat(searcher, seen);
    if (advances)
        seen->advance = frontier_add(search->frontier, trace, seen->valid, searcher->claims);
    unsigned novelty = is_run && searcher->last_was_new ? census_add(tally, trace, seen->valid) : 0;
    seen->new_trace = novelty & NEW_TO_ALL;
    seen->new_valid_trace = novelty & NEW_TO_VALID;
    if (is_spread)
        spread_clear(&tally->spread);
    searcher->last_counted = is_run ? trace->hash + seen->valid + 1 : 0;
    seen->branches = trace->quiet;
}

static void add_news(const struct searcher *searcher, bool is_run)
{
    const struct search *search = searcher->search;
    news_add(&search->news,
             (struct news){is_run ? search_progress(search).runs : 0, search->orders->next_seed,
                           search->frontier->covered, search->frontier->buckets_reached},
             record_input(&searcher->worker.c.record));
}

/* Returns whether the case had a trace that was new among valid runs. */
static inline bool observe(struct searcher *searcher, enum verdict verdict, bool is_run)
{
    const struct search *search = searcher->search;
    const struct record *record = &searcher->worker.c.record;
    struct observation seen = {.valid = verdict == VERDICT_VALID,
                               .script = record_script(record),
                               .spans = record_spans(record),
                               .operands = searcher->operands,
                               .hits_outside = *searcher->tracer.hits_outside};
    if (UNLIKELY(search->settings->strategy->wants_input_hash) && seen.valid)
        seen.input_hash =
            record->state->has_input ? record_input_hash(record) : script_hash(&seen.script);
    if (is_measured(searcher, verdict))
        measure(searcher, is_run, &seen);
    if (UNLIKELY(seen.advance.valid_bucket) && !search->settings->out)
        add_news(searcher, is_run);
    if (search->settings->strategy->observe(searcher->strategy, &seen))
        corpus_add(&search->corpus, &seen.script,
                   (struct claims){searcher->claims, seen.advance.claims, seen.valid});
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
    searcher->operands = UNLIKELY(strategy->wants_operands) ? operands_start() : NULL;
    enum verdict verdict = execute(searcher, &strategy->source, &searcher->trace);
    if (UNLIKELY(searcher->operands))
        operands_stop();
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

static void adopt(struct searcher *searcher, struct script script)
{
    const struct settings *settings = searcher->search->settings;
    struct replay replay = replay_of(script);
    searcher->worker.c.budget = settings->max_choices;
    settings->strategy->adopt(searcher->strategy, &replay.source);
    observe(searcher, execute(searcher, &searcher->strategy->source, &searcher->trace), false);
}

/* Returns false if this worker is too old for them. The era rises before the count does. */
static bool run_guests(struct searcher *searcher)
{
    const struct search *search = searcher->search;
    struct orders *orders = search->orders;
    size_t count = orders->guest_count;
    if (orders->era != search->era)
        return false;
    struct script script;
    for (size_t index = 0; !orders->stop && (index = orders->next_guest) < count;)
        if (atomic_compare_exchange_strong(&orders->next_guest, &index, index + 1) &&
            corpus_get(&search->guests, index, &script))
            adopt(searcher, script);
    return true;
}

static void run_seeds(struct searcher *searcher)
{
    const struct search *search = searcher->search;
    bd_case *c = &searcher->worker.c;
    while (!search->orders->stop && search->orders->next_seed < search->seeds->count) {
        size_t index = search->orders->next_seed++;
        if (index < search->seeds->count && search->settings->is_test) {
            c->budget = c->record.capacity;
            execute_script(searcher, search->seeds->cases[index].script);
        } else if (index < search->seeds->count) {
            adopt(searcher, search->seeds->cases[index].script);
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
    const struct orders *orders = search->orders;
    for (uint64_t share = share_of_runs(searcher);; run_once(searcher))
        if ((UNLIKELY(orders->next_guest < orders->guest_count) && !run_guests(searcher)) ||
            searcher->progress->runs >= share || orders->stop)
            return;
}
