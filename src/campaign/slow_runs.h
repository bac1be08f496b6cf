/* Keeps slow runs from eating a campaign. Once there has been a hang, or slow runs have taken much
 * of the time, each run that is far slower than usual has its stack sampled. It is cut if it loops
 * where a known hang does. Any other is cut only while slow runs are past their share of the time,
 * and each new place gets the whole --timeout once. */
#ifndef BEDIV_CAMPAIGN_SLOW_RUNS_H
#define BEDIV_CAMPAIGN_SLOW_RUNS_H

#include "triage/findings.h"

struct slow_runs {
    double looked_at;     /* on the clock, or when the worker started */
    double seconds;       /* that the search has had a worker */
    double slow_seconds;  /* of those, in slow runs */
    double ended_seconds; /* of those, in runs that never finished */
    struct slow_run {
        uint64_t case_number;
        double seconds;
        double judged_at; /* it is judged again when its time has doubled */
        bool is_spared;   /* as it has been in a new place */
        bool is_blocked;
    } current;
    bool blocked_runs_hang; /* the last one that was cut unseen turned out to be a known hang */
    uint64_t unexplained;   /* runs that were cut and are not like any finding */
    char (*places)[FAILURE_ID_SIZE]; /* where slow runs have been, as the IDs of timeouts */
    size_t place_count;
};

void slow_runs_free(struct slow_runs *slow_runs);

/* watchdog_period and watchdog_look for a worker of the search, which has made `runs` runs so far.
 * It gets one more look after its end. */
double slow_runs_period(const struct slow_runs *slow_runs, const struct worker *worker,
                        const struct findings *findings, uint64_t runs);
void slow_runs_look(struct slow_runs *slow_runs, struct worker *worker,
                    const struct findings *findings, uint64_t runs);

/* For a worker that was cut: whether the findings should see its case. */
bool slow_runs_refers(struct slow_runs *slow_runs, const struct worker *worker,
                      const struct findings *findings);

#endif
