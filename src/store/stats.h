/* A campaign's figures at one moment, and their forms in stats.json and timeline.csv. */
#ifndef BEDIV_STORE_STATS_H
#define BEDIV_STORE_STATS_H

#include "search/search.h"
#include "triage/findings.h"

enum { STATS_FORMAT = 1, STATS_MAX_FILE = 64 << 20, WELL_TESTED_TRACES = 100 };

/* Why a start ended. */
enum stop {
    STOP_NONE,
    STOP_TIME,
    STOP_RUNS,
    STOP_RISK,
    STOP_PLATEAU,
    STOP_FAILURE,
    STOP_INTERRUPTION,
    STOP_ERROR,
    STOP_COUNT
};
const char *stats_stop_name(enum stop stop);

struct stats {
    double seconds, cpu_seconds;
    uint64_t runs, valid, invalid, over_budget, cut;
    uint64_t input_bytes, choices;
    uint64_t structural_mutations, value_mutations;
    uint64_t corpus;
    uint64_t branches_total, noisy_branches;
    uint64_t repeats;
    double stability;
    uint64_t unique_traces, unique_valid_traces;
    double b[3], valid_b[3]; /* by order */
    uint64_t well_tested, singletons;
    uint64_t discoveries;
    struct risk risk;
    double unseen_branches;
    bool exact;
    uint64_t failures;
    enum stop stop;
    bool is_mixed; /* some runs were under another strategy */
};

/* Fills in all that the search knows, which leaves the times, `cut` and `failures`. The counts of
 * runs go on from `before`. */
void stats_collect(struct stats *stats, const struct stats *before, const struct search *search);

/* The part of that which a census knows, given the runs and the risk. */
void stats_collect_census(struct stats *stats, const struct trace_counts *counts,
                          const struct branches *branches);

/* Reads the numbers of stats.json. The error is the end of a sentence about the file. */
bool stats_parse(struct stats *stats, struct view json, struct error *error);

/* Reads an item of its list of failures. Fails if that is not sound. */
bool stats_parse_finding(struct view item, struct finding *finding);

/* Adds the findings that it lists. */
void stats_recall_findings(struct view json, struct findings *findings);

/* The totals are the numbers that add up over starts. These write what they have grown by, as
 * members of an object that each follow a comma, and add those of such an object. */
void stats_format_growth(const struct stats *stats, const struct stats *before, struct text *out);
bool stats_add_totals(struct stats *stats, struct view json);

/* The members of stats.json that say what the campaign is; and the whole file, given those and the
 * list of starts. */
void stats_format_head(const struct stats *stats, const struct settings *settings, uint64_t build,
                       struct text *out);
void stats_format_json(const struct stats *stats, struct view head, const struct findings *findings,
                       struct view starts, struct text *out);

void stats_format_heading(struct text *out);
void stats_format_row(const struct stats *stats, struct text *out);

#endif
