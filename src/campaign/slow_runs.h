/* Keeps slow runs from using up a campaign. A hang costs a whole --timeout, in which a million
 * other cases might have run.
 *
 * Once there has been a hang, or slow runs have taken much of the time, each run that is far slower
 * than usual has its stack sampled, which gives the *place* where it loops. It is cut at once if a
 * known hang loops there. Any other is cut only while slow runs are past their share of the time,
 * and each new place gets the whole --timeout once, so that a new hang is still found. If there is
 * no time for that now (triage/allowance.h), the run is cut and its case is judged later. */
#ifndef BEDIV_CAMPAIGN_SLOW_RUNS_H
#define BEDIV_CAMPAIGN_SLOW_RUNS_H

#include "search/search.h"
#include "triage/triage.h"

/* One for each searcher. */
struct slow_runs {
    /* Set by the owner. */
    struct searcher *searcher;
    struct triage *triage;
    bool may_cut; /* otherwise it only keeps the time */

    /* Unlike a timeout, these include waits for a processor. */
    double looked_at;     /* on the clock, or when the worker started */
    double seconds;       /* that the searcher has had a worker */
    double slow_seconds;  /* of those, in slow runs */
    double ended_seconds; /* of those, in runs that never finished */

    struct slow_run {
        uint64_t case_number;
        double seconds;
        double sampled_at; /* it is sampled again when its time has doubled */
        bool is_new;       /* it has been in a new place */
        bool is_spared;    /* and may have the whole timeout for that */
        bool is_blocked;
    } current;

    bool blocked_runs_hang; /* the last one that was cut without a sample turned out to be a known
                               hang */
    uint64_t unexplained;   /* runs that were cut and are not like any finding */

    struct strings places; /* where slow runs have been, as the IDs of timeouts */
};

void slow_runs_free(struct slow_runs *self);

/* These stand in for watchdog_period and watchdog_look. A worker gets one more look after its end.
 */
double slow_runs_period(const struct slow_runs *self);
void slow_runs_look(struct slow_runs *self);

/* For a worker that was cut: whether its case may be a hang, and so should go to triage. */
bool slow_runs_suspect_hang(struct slow_runs *self);

#endif
