/* The supervisor's table of the workers that search. It has an entry for each job, where a new
 * worker takes over when the last one ends. */
#ifndef BEDIV_CAMPAIGN_WORKERS_H
#define BEDIV_CAMPAIGN_WORKERS_H

#include "campaign/slow_runs.h"

enum entry_state {
    ENTRY_IDLE,    /* it wants a worker */
    ENTRY_STARTED, /* its worker runs, or has ended and is yet to be dealt with */
    ENTRY_PAUSED,  /* it leaves its core to the reproducer */
    ENTRY_FINISHED,
};

struct worker_entry {
    struct searcher *searcher;
    struct worker *worker; /* the searcher's */
    struct slow_runs slow_runs;
    enum entry_state state;
    bool needs_triage; /* its worker's end must wait for the reproducer */
    unsigned
        fruitless_starts; /* in a row: workers that died between cases before they had run many */
};

struct workers {
    struct worker_entry *entries;
    size_t count;
    struct poll_set poll_set;
};

/* The table must stay where it is from here on. `may_cut` is as in slow_runs.h. */
void workers_init(struct workers *workers, struct search *search, struct triage *triage,
                  bool may_cut);
void workers_free(struct workers *workers);

/* Starts a worker for each idle entry. */
bool workers_start(struct workers *workers, struct error *error);

/* Sleeps for no longer than `seconds`, and applies the limits. */
void workers_watch(struct workers *workers, double seconds);

/* Ends all the workers, with no blame on their cases. */
void workers_stop(struct workers *workers);

static inline bool worker_entry_has_ended(const struct worker_entry *entry)
{
    return entry->state == ENTRY_STARTED && !entry->worker->process.pid;
}

size_t workers_count_in(const struct workers *workers, enum entry_state state);

/* For how long an entry has had a worker, on average. */
double workers_seconds(const struct workers *workers);

/* Of the workers that are running. */
double workers_cpu_seconds(const struct workers *workers);

#endif
