#include "campaign/workers.h"

#include "base/clock.h"
#include "search/run_loop.h"

void workers_init(struct workers *workers, struct search *search, struct triage *triage,
                  bool may_cut)
{
    size_t count = search->settings->jobs;
    *workers = (struct workers){memory_zeroed(count, sizeof *workers->entries), count};
    for (size_t i = 0; i < count; i++) {
        struct searcher *searcher = &search->searchers[i];
        workers->entries[i] =
            (struct worker_entry){searcher, &searcher->worker, {searcher, triage, may_cut}};
        poll_set_add(&workers->poll_set, &searcher->worker.process);
    }
}

void workers_free(struct workers *workers)
{
    for (size_t i = 0; i < workers->count; i++)
        slow_runs_free(&workers->entries[i].slow_runs);
    free(workers->entries);
}

bool workers_start(struct workers *workers, struct error *error)
{
    for (size_t i = 0; i < workers->count; i++) {
        struct worker_entry *entry = &workers->entries[i];
        if (entry->state != ENTRY_IDLE)
            continue;
        if (!worker_start(entry->worker, run_loop, entry->searcher, error))
            return false;
        entry->state = ENTRY_STARTED;
        entry->needs_triage = false;
        entry->slow_runs.looked_at = clock_seconds();
    }
    return true;
}

void workers_watch(struct workers *workers, double seconds)
{
    bool was_running[MAX_JOBS] = {0};
    for (size_t i = 0; i < workers->count; i++) {
        const struct worker_entry *entry = &workers->entries[i];
        was_running[i] = entry->worker->process.pid;
        double period = was_running[i] ? slow_runs_period(&entry->slow_runs) : seconds;
        seconds = worker_entry_has_ended(entry) ? 0 : MIN(seconds, period);
    }
    if (workers_count_in(workers, ENTRY_STARTED))
        poll_set_wait(&workers->poll_set, seconds);
    for (size_t i = 0; i < workers->count; i++)
        if (was_running[i])
            slow_runs_look(&workers->entries[i].slow_runs);
}

void workers_stop(struct workers *workers)
{
    for (size_t i = 0; i < workers->count; i++) {
        worker_stop(workers->entries[i].worker);
        trace_counts_recover(&workers->entries[i].searcher->tally);
    }
}

size_t workers_count_in(const struct workers *workers, enum entry_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < workers->count; i++)
        count += workers->entries[i].state == state;
    return count;
}

double workers_seconds(const struct workers *workers)
{
    double sum = 0;
    for (size_t i = 0; i < workers->count; i++)
        sum += workers->entries[i].slow_runs.seconds;
    return sum / (double)workers->count;
}

double workers_cpu_seconds(const struct workers *workers)
{
    double sum = 0;
    for (size_t i = 0; i < workers->count; i++)
        sum += subprocess_cpu_seconds(&workers->entries[i].worker->process) +
               *workers->entries[i].worker->context.subject_seconds;
    return sum;
}
