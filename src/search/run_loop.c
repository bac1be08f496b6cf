#include "search/run_loop.h"

#include "base/clock.h"
#include "case/replay.h"
#include "search/stability.h"

/* How long a property may take to show that it calls bd_begin. */
enum { RUNS_TO_LEARN_WINDOW = 1000 };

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

/* A child often takes a path that another has just taken, and the set of all traces is far from the
 * processor's caches. */
static inline uint64_t *counted_slot(struct searcher *searcher, const struct trace *trace)
{
    return &searcher->counted[trace->hash % LENGTH(searcher->counted)];
}

/* Noise is masked before the trace is counted. A seed adds to the seen coverage, but it is no run,
 * and so stays out of the trace counts. If those were restored, its noise is known already.
 * Returns whether the trace adds to the seen coverage. */
static inline bool measure(struct searcher *searcher, bool is_run, struct observation *seen)
{
    const struct search *search = searcher->search;
    const struct tally *tally = &searcher->tally;
    const struct trace *trace = &searcher->trace;
    struct progress *progress = searcher->progress;
    seen->trace = trace;
    bool is_due = is_run && progress->runs % STABILITY_PERIOD == 0;
    bool is_novel_by_extra =
        UNLIKELY(trace->extra) &&
        seen_would_grow_by_extra(search->feedback.seen_coverage, trace, seen->valid);
    if (*counted_slot(searcher, trace) == trace->hash + seen->valid + 1 && !is_due &&
        !is_novel_by_extra)
        return false;
    /* A known trace can add nothing, so most runs stop at the lookup. But while most traces are
     * new, the marking of columns comes first, and fills the wait for the lookup's memory. */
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
    bool is_novel =
        may_be_novel && seen_would_grow(search->feedback.seen_coverage, trace, seen->valid);
    searcher->last_was_new = is_marked && trace_counts_peek(tally, trace->hash, seen->valid);
    if (is_due ||
        (is_novel && (is_run || !search->is_resumed) && !stability_skips_repeat(progress)))
        stability_repeat(searcher, seen);
    unsigned new_to =
        is_run && searcher->last_was_new ? trace_counts_add(tally, trace, seen->valid) : 0;
    seen->new_trace = new_to & NEW_TO_ALL;
    seen->new_valid_trace = new_to & NEW_TO_VALID;
    if (is_marked)
        columns_clear_marks(&tally->marks);
    *counted_slot(searcher, trace) = is_run ? trace->hash + seen->valid + 1 : 0;
    seen->branches = trace->stable;
    return is_novel || is_novel_by_extra;
}

static void add_new_input(const struct searcher *searcher, bool is_run, struct features features)
{
    const struct search *search = searcher->search;
    new_inputs_add(&search->new_inputs,
                   (struct new_input){is_run ? search_progress(search).runs : 0,
                                      search->control->next_seed,
                                      search->feedback.seen_coverage->covered,
                                      search->feedback.seen_coverage->buckets_reached, features},
                   record_input(worker_record(&searcher->worker)));
}

/* A run has no full outline. So a case that is to be saved runs again for that, unless it is a
 * saved one that is unchanged, or has just been repeated. If its generator then draws otherwise, it
 * is saved with none. */
static void keep(struct searcher *searcher, const struct observation *seen,
                 struct features features, const struct casefile *unchanged)
{
    const struct search *search = searcher->search;
    struct casefile file = {.choices = seen->choices};
    if (unchanged && unchanged->version == CASEFILE_VERSION && !*unchanged->finding) {
        file = *unchanged;
    } else if (search->settings->saves_corpus && !choices_are_raw_input(&file.choices)) {
        if (file.choices.items != searcher->stash) {
            file.choices = choices_copy(&file.choices, searcher->stash);
            searcher_replay(searcher, file.choices);
        }
        struct casefile outlined = casefile_of_record(worker_record(&searcher->worker), NULL);
        file = choices_hash(&outlined.choices) == choices_hash(&file.choices) ? outlined : file;
    }
    corpus_add(&search->corpus, &file, features);
}

/* A case with no input is known by its arguments or its notes, which only another run can give. */
static const struct record *describe(struct searcher *searcher)
{
    bd_case *c = &searcher->worker.context.c;
    struct choices choices = record_choices(&c->record);
    if (!c->record.state->has_input && !c->record.state->draws_listed) {
        c->keep_notes = true;
        searcher_replay(searcher, choices_copy(&choices, searcher->stash));
        c->keep_notes = false;
    }
    return &c->record;
}

static void offer_example(struct searcher *searcher, const struct observation *seen)
{
    const struct examples *examples = &searcher->search->examples;
    if (searcher->search->settings->saves_corpus && seen->trace &&
        examples_would_take(examples, seen->trace,
                            excerpt_measure(worker_record(&searcher->worker))))
        examples_add(examples, seen->trace, describe(searcher),
                     searcher->worker.context.c.property->name, seen->valid);
}

static void offer_sample(struct searcher *searcher, enum verdict verdict)
{
    struct excerpt *sample =
        verdict == VERDICT_OVER_BUDGET
            ? NULL
            : generated_take_sample(searcher->generated, verdict == VERDICT_VALID);
    if (sample)
        excerpt_take(sample, describe(searcher), verdict == VERDICT_VALID);
}

/* Returns whether the case had a trace that was new among valid runs. */
static inline bool observe(struct searcher *searcher, enum verdict verdict, bool is_run,
                           const struct casefile *unchanged)
{
    const struct search *search = searcher->search;
    const struct record *record = worker_record(&searcher->worker);
    struct observation seen = {.valid = verdict == VERDICT_VALID,
                               .choices = record_choices(record),
                               .input = record_input(record),
                               .is_fed = record->state->is_fed,
                               .replaceable = record->state->replaceable,
                               .spans = record_spans(record),
                               .cmp_log = searcher->cmp_log,
                               .events = event_log,
                               .seconds = is_run ? searcher->seconds : 0,
                               .hits_outside = *searcher->tracer.hits_outside};
    if (UNLIKELY(search->settings->strategy->wants_input_hash) && seen.valid)
        seen.input_hash =
            record->state->has_input ? record_input_hash(record) : choices_hash(&seen.choices);
    bool adds_coverage = is_measured(searcher, verdict) && measure(searcher, is_run, &seen);
    if (UNLIKELY(adds_coverage || seen.cmp_log || event_log->count) && seen.trace)
        seen.novelty =
            feedback_judge(&search->feedback,
                           &(struct evidence){adds_coverage ? seen.trace : NULL, event_log,
                                              seen.cmp_log, seen.valid, is_run},
                           searcher->features);
    struct strategy *strategy = searcher->strategy;
    strategy->features.count = 0;
    bool is_kept = search->settings->strategy->observe(strategy, &seen);
    struct features features =
        strategy->features.count ? strategy->features : seen.novelty.features;
    if (UNLIKELY(features.count) && seen.valid && search->settings->keeps_new_inputs)
        add_new_input(searcher, is_run, features);
    if (is_kept)
        keep(searcher, &seen, features, unchanged);
    if (UNLIKELY(is_kept || !is_run))
        offer_example(searcher, &seen);
    return seen.new_valid_trace;
}

void run_loop_note_allocations(const struct searcher *searcher)
{
    const struct record_state *state = worker_record(&searcher->worker)->state;
    struct allocation_runs *runs = &searcher->progress->allocation_runs;
    runs->asked += state->may_fail_allocations;
    runs->allocated += state->allocation_count || state->failed_site;
    runs->failed += state->failed_site != 0;
    runs->sites += state->failed_site &&
                   hashset_put(&searcher->search->failed_sites, rng_mix(state->failed_site), 0, 1);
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
    if (UNLIKELY(searcher->cmp_log) && !strategy->cmp_watch)
        cmp_log_release();
    searcher->cmp_log = UNLIKELY(strategy->cmp_watch) ? cmp_log_start(strategy->cmp_watch) : NULL;
    bool is_timed = strategy->wants_seconds && searcher->search->settings->runs == UINT64_MAX;
    bool is_sampled =
        generated_samples_run(progress->runs) && searcher->search->settings->saves_corpus;
    if (UNLIKELY(is_sampled))
        searcher_list_alternatives(searcher);
    double start = is_timed ? clock_seconds() : 0;
    enum verdict verdict = searcher_execute(searcher, &strategy->source, &searcher->trace);
    searcher->seconds = is_timed ? (float)(clock_seconds() - start) : 0;
    if (UNLIKELY(searcher->cmp_log))
        cmp_log_stop();
    progress->in_run = false;
    progress->valid += verdict == VERDICT_VALID;
    progress->invalid += verdict != VERDICT_VALID;
    progress->over_budget += verdict == VERDICT_OVER_BUDGET;
    progress->input_bytes += searcher->worker.context.c.record.state->input_size;
    progress->choices += searcher->worker.context.c.record.state->choice_count;
    if (UNLIKELY(worker_record(&searcher->worker)->state->may_fail_allocations))
        run_loop_note_allocations(searcher);
    generated_count_run(searcher->generated, &searcher->worker.context.c, verdict);
    if (UNLIKELY(is_sampled))
        searcher_count_alternatives(searcher, verdict);
    yield->new_valid_traces += observe(searcher, verdict, true, NULL);
    if (UNLIKELY(is_sampled))
        offer_sample(searcher, verdict);
}

/* ---- Saved cases ---- */

static void stop_logging(struct searcher *searcher)
{
    if (searcher->cmp_log) {
        cmp_log_stop();
        cmp_log_release();
    }
    searcher->cmp_log = NULL;
}

static enum verdict adopt(struct searcher *searcher, struct choices choices)
{
    struct replay replay = replay_of(choices);
    stop_logging(searcher);
    searcher->search->settings->strategy->adopt(searcher->strategy, &replay.source);
    return searcher_execute(searcher, &searcher->strategy->source, &searcher->trace);
}

/* Returns false if this worker is too old for them. The version rises before the count does. */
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
            corpus_get(&search->imported, index - control->first_imported, &choices)) {
            observe(searcher, adopt(searcher, choices), false, NULL);
            safepoint_poll(search->safepoint);
        }
    return true;
}

static struct seed_result line_up(struct searcher *searcher, const struct seed *seed)
{
    struct lineup *lineup = searcher->lineup;
    lineup_start(lineup, &seed->file, seed->origin == SEED_COMMITTED || *seed->file.finding);
    for (struct source *source; (source = lineup_next(lineup, &searcher->worker.context.c));)
        lineup_take(lineup, searcher_execute(searcher, source, &searcher->second_trace));
    return (struct seed_result){(uint8_t)lineup->best.fit, lineup->best.is_rejected};
}

/* Most seeds still fit their generator, and so need only the one run. */
static struct seed_result run_seed(struct searcher *searcher, const struct seed *seed)
{
    const struct record *record = worker_record(&searcher->worker);
    searcher_set_budget(searcher, seed->is_only_replayed);
    if (seed->is_only_replayed)
        return line_up(searcher, seed);
    enum verdict verdict = adopt(searcher, seed->file.choices);
    if (!seed->file.version || lineup_is_needless(&seed->file, record)) {
        observe(searcher, verdict, false, &seed->file);
        return (struct seed_result){FIT_SAME, verdict != VERDICT_VALID};
    }
    struct seed_result result = line_up(searcher, seed);
    struct choices choices = record_choices(record);
    observe(searcher, adopt(searcher, choices_copy(&choices, searcher->stash)), false, NULL);
    return result;
}

static void run_original(struct searcher *searcher, const struct seed *seed)
{
    struct replay replay = replay_of(seed->original);
    searcher_set_budget(searcher, true);
    searcher_execute(searcher, &replay.source, &searcher->second_trace);
}

static void run_seeds(struct searcher *searcher)
{
    const struct search *search = searcher->search;
    searcher->worker.context.c.keeps_outline = searcher->progress->in_seeds = true;
    while (!search->control->stop && search->control->next_seed < search->seeds->count) {
        size_t index = search->control->next_seed++;
        searcher->progress->seed = index + 1;
        if (index < search->seeds->count) {
            const struct seed *seed = &search->seeds->items[index];
            search->seed_results[index] = run_seed(searcher, seed);
            if (seed->original.count)
                run_original(searcher, seed);
        }
        safepoint_poll(search->safepoint);
    }
    searcher->worker.context.c.keeps_outline = searcher->progress->in_seeds = false;
    searcher->progress->seed = 0;
}

/* A worker that has survived a failure (executor/runtime.h) begins again with the private state of
 * that moment. If that was in a repeat, a trace is still marked, and the filter has its buckets
 * though the seen coverage never got them. */
static void reset_private_state(struct searcher *searcher)
{
    columns_reset_marks(&searcher->tally.marks);
    memset(searcher->counted, 0, sizeof searcher->counted);
    searcher->last_was_new = searcher->worker.context.c.keep_notes = false;
    searcher->worker.context.c.alternatives = NULL;
    stop_logging(searcher);
}

void run_loop(void *argument)
{
    struct searcher *searcher = argument;
    const struct search *search = searcher->search;
    searcher->progress->in_run = false;
    tracer_attach(&searcher->tracer);
    reset_private_state(searcher);
    safepoint_join(search->safepoint, searcher->tally.worker);
    run_seeds(searcher);
    searcher_set_budget(searcher, false);
    const struct control *control = search->control;
    const struct safepoint safepoint = *search->safepoint;
    for (uint64_t share = searcher_share(searcher);; run_once(searcher)) {
        safepoint_poll(&safepoint);
        if ((UNLIKELY(control->next_imported < control->imported_count) &&
             !run_imported(searcher)) ||
            searcher->progress->runs >= share || control->stop)
            return;
    }
}
