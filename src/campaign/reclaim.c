#include "campaign/reclaim.h"

#include "shm/safepoint.h"

/* In seconds. A worker that has been between two cases for this long will not come. */
#define LONGEST_TIME_BETWEEN_CASES 5.0

enum { CASES_KEPT_FOR_REPEATS = 16 };

/* ---- Stopping the workers ---- */

/* A worker that is in its setup will come to the safepoint before it uses a store. */
static bool may_use_stores(const struct searcher *searcher)
{
    enum phase phase = searcher->worker.context.slot->phase;
    return searcher->worker.process.pid && phase != PHASE_SETUP && phase != PHASE_DONE &&
           !safepoint_holds(searcher->search->safepoint, searcher->tally.worker);
}

/* The timeout ends a worker that stays in a case. Cases have odd numbers. */
static bool is_frozen(const struct worker *worker)
{
    const struct watchdog *watchdog = &worker->watchdog;
    return watchdog->case_seen % 2 == 0 && watchdog->case_seconds > LONGEST_TIME_BETWEEN_CASES &&
           worker->context.slot->case_number == watchdog->case_seen;
}

static bool have_workers_stopped(struct search *search)
{
    bool have_stopped = true;
    for (size_t i = 0; i < search->settings->jobs; i++) {
        struct searcher *searcher = &search->searchers[i];
        if (may_use_stores(searcher) && is_frozen(&searcher->worker))
            worker_stop(&searcher->worker);
        have_stopped &= !may_use_stores(searcher);
    }
    return have_stopped;
}

/* ---- The stores ---- */

/* Marks the smallest cases, up to what a compaction may keep. */
static void choose_small_cases(const struct corpus *corpus, bool *is_kept, size_t count)
{
    struct append_log_quota quota = append_log_quota(&corpus->cases);
    for (size_t n = 0; n < MIN(count, CASES_KEPT_FOR_REPEATS); n++) {
        size_t smallest = 0;
        size_t least = SIZE_MAX;
        for (size_t i = 0; i < count; i++) {
            size_t size = 0;
            if (!is_kept[i] && append_log_get(&corpus->cases, i, &size) && size < least) {
                smallest = i;
                least = size;
            }
        }
        append_log_keep(&corpus->cases, smallest, is_kept, &quota);
    }
}

static bool reclaim_corpus(struct property_run *run, struct error *error)
{
    struct corpus *corpus = &run->search.corpus;
    if (!append_log_is_full(&corpus->cases))
        return true;
    if (run->settings.mode == MODE_FUZZ &&
        !corpus_save(corpus, run->corpus_folder, run->settings.exec.property->name, SIZE_MAX,
                     error))
        return false;
    if (run->settings.shard)
        exchange_list_saved_cases(&run->exchange);
    size_t count = append_log_count(&corpus->cases);
    AUTO_FREE bool *is_kept = memory_zeroed(count, sizeof *is_kept);
    choose_small_cases(corpus, is_kept, count);
    corpus->saved = run->exchange.listed = append_log_compact(&corpus->cases, is_kept, count);
    return true;
}

static bool can_reclaim_imported(const struct property_run *run)
{
    const struct control *control = run->search.control;
    return run->settings.shard && append_log_is_full(&run->search.imported.cases) &&
           control->next_imported >= control->imported_count;
}

static void reclaim_imported(struct search *search)
{
    append_log_clear(&search->imported.cases);
    search->control->first_imported = search->control->imported_count;
}

bool reclaim_tick(struct property_run *run, struct error *error)
{
    struct search *search = &run->search;
    const struct strategy_type *strategy = search->settings->strategy;
    if (can_reclaim_imported(run))
        safepoint_request(search->safepoint);
    if (!safepoint_is_requested(search->safepoint) || !have_workers_stopped(search))
        return true;
    /* The command line takes them after this step, so the workers wait for the next. */
    if (search->settings->keeps_new_inputs && !new_inputs_reclaim(&search->new_inputs))
        return true;
    if (!reclaim_corpus(run, error))
        return false;
    if (can_reclaim_imported(run))
        reclaim_imported(search);
    if (strategy->reclaim)
        strategy->reclaim(search->strategy_common);
    safepoint_release(search->safepoint);
    return true;
}
