/* A campaign's figures at one moment, and their forms in stats.json and timeline.csv. */
#ifndef BEDIV_STATS_H
#define BEDIV_STATS_H

#include "campaign/findings.h"
#include "campaign/search.h"

enum { STATS_FORMAT = 1 };

struct stats {
    double seconds, cpu_seconds;
    uint64_t runs, valid, invalid, over_budget, cut;
    uint64_t structural_mutations, value_mutations;
    uint64_t corpus;
    uint64_t branches_total, noisy_branches;
    uint64_t repeats;
    double stability;
    uint64_t unique_traces, unique_valid_traces;
    double b[3], valid_b[3]; /* by order */
    bool exact;
    uint64_t failures;
    bool is_mixed; /* some runs were under another strategy */
};

/* Fills in all that the search knows, which leaves the times, `cut` and `failures`. The counts of
 * runs go on from `before`. */
void stats_collect(struct stats *stats, const struct stats *before,
                   const struct searcher *searcher);

/* Reads the numbers of stats.json. Fails if one is missing or out of range. */
bool stats_parse(struct stats *stats, struct view json);

/* Adds the findings that it lists. */
void stats_recall_findings(struct view json, struct findings *findings);

void stats_format_json(const struct stats *stats, const struct settings *settings, uint64_t build,
                       const struct findings *findings, struct text *out);
void stats_format_heading(struct text *out);
void stats_format_row(const struct stats *stats, struct text *out);

#endif
