/* A campaign's figures at one moment, and their forms in stats.json and timeline.csv. */
#ifndef BEDIV_STATS_H
#define BEDIV_STATS_H

#include "campaign/findings.h"
#include "campaign/search.h"

enum { STATS_FORMAT = 1 };

struct stats {
    double seconds, cpu_seconds;
    uint64_t runs, valid, invalid, over_budget, cut;
    uint64_t corpus;
    uint64_t branches_total, noisy_branches;
    double stability;
    uint64_t unique_traces, unique_valid_traces;
    double b[3], valid_b[3]; /* by order */
    bool exact;
    uint64_t failures;
    struct yield lineages[LINEAGE_COUNT];
};

/* Fills in all that the search knows, which leaves the times, `cut` and `failures`. */
void stats_collect(struct stats *stats, const struct searcher *searcher);

void stats_format_json(const struct stats *stats, const struct settings *settings, uint64_t build,
                       const struct findings *findings, struct text *out);
void stats_format_heading(struct text *out);
void stats_format_row(const struct stats *stats, struct text *out);

#endif
