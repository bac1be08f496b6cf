/* A campaign's figures at one moment. One table names them and says how they are stored, in
 * stats.json and timeline.csv alike. stats_file.h has the rest of stats.json.
 *
 * To add a figure, give it a row at the table's end, set it in property_run_collect_stats
 * (campaign/property_run.c), and describe it in docs/formats.md. What the supervisor counts gets
 * there through a field of property_run, as `cut` does. Older files lack it, and still load. */
#ifndef BEDIV_STORE_STATS_H
#define BEDIV_STORE_STATS_H

#include "base/error.h"
#include "base/units.h"
#include "base/view.h"
#include "coverage/branches.h"
#include "diversity/trace_counts.h"

enum {
    STAT_TOTAL = 1,    /* it adds up over sessions, and over the campaigns of a merge */
    STAT_REQUIRED = 2, /* a file without it is damaged */
    STAT_BOOLEAN = 4,  /* 0 and 1 are stored as false and true */
};

/* The name, in the files and in the struct; the format; and the flags. */
#define STATS_FIELDS(X)                            \
    X(seconds, "%.3f", STAT_TOTAL | STAT_REQUIRED) \
    X(cpu_seconds, "%.3f", STAT_TOTAL)             \
    X(runs, "%.0f", STAT_TOTAL | STAT_REQUIRED)    \
    X(valid, "%.0f", STAT_TOTAL)                   \
    X(invalid, "%.0f", STAT_TOTAL)                 \
    X(over_budget, "%.0f", STAT_TOTAL)             \
    X(cut, "%.0f", STAT_TOTAL)                     \
    X(input_bytes, "%.0f", STAT_TOTAL)             \
    X(choices, "%.0f", STAT_TOTAL)                 \
    X(structural_mutations, "%.0f", STAT_TOTAL)    \
    X(value_mutations, "%.0f", STAT_TOTAL)         \
    X(corpus, "%.0f", 0)                           \
    X(branches_total, "%.0f", 0)                   \
    X(noisy_branches, "%.0f", 0)                   \
    X(repeats, "%.0f", STAT_TOTAL)                 \
    X(stability, "%.4f", 0)                        \
    X(unique_traces, "%.0f", 0)                    \
    X(unique_valid_traces, "%.0f", STAT_REQUIRED)  \
    X(b0, "%.0f", STAT_REQUIRED)                   \
    X(b1, "%.6f", STAT_REQUIRED)                   \
    X(b2, "%.6f", STAT_REQUIRED)                   \
    X(valid_b0, "%.0f", 0)                         \
    X(valid_b1, "%.6f", 0)                         \
    X(valid_b2, "%.6f", 0)                         \
    X(well_tested, "%.0f", 0)                      \
    X(singletons, "%.0f", 0)                       \
    X(discoveries, "%.0f", 0)                      \
    X(risk, "%.6g", 0)                             \
    X(new_branches_per_run, "%.6g", 0)             \
    X(unseen_branches, "%.0f", 0)                  \
    X(exact, "", STAT_BOOLEAN)                     \
    X(saved_only_branches, "%.0f", 0)

#define STAT_INDEX(name, format, flags) STAT_##name,
#define STAT_MEMBER(name, format, flags) double name;
#define STAT_HEADING(name, format, flags) #name ","
#define TIMELINE_HEADING STATS_FIELDS(STAT_HEADING) "failures\n"

enum stat_index { STATS_FIELDS(STAT_INDEX) STAT_COUNT };

/* Counts are doubles too, which is exact up to 2^53. A figure that a file lacks is NaN. */
struct stats {
    union {
        struct {
            STATS_FIELDS(STAT_MEMBER)
        };
        double values[STAT_COUNT];
    };
};

#define STATS_LARGEST 1e19 /* of any figure, so that it converts to a uint64_t */

enum { WELL_TESTED_TRACES = 100 };

const char *stats_name(enum stat_index index);

/* Rounded, for people. */
static inline struct label stats_show(double count)
{
    return units_count((uint64_t)(count + 0.5));
}

/* Fills in what the trace counts know, given the counts of runs and the risk. `sum` is theirs,
 * taken before those were, so that no trace lacks its run. This frees it. */
void stats_collect_counts(struct stats *stats, struct abundances sum,
                          const struct trace_counts *counts, const struct branches *branches);

/* Adds `factor` times each of the other's totals. */
void stats_add_totals(struct stats *stats, const struct stats *other, double factor);

/* For figures that are to be counted on from. */
void stats_zero_missing(struct stats *stats);

/* These read and write the members of a JSON object that have all of some flags. Each that is
 * written comes after `separator`. */
bool stats_parse(struct stats *stats, struct view json, unsigned flags, struct error *error);
void stats_format(const struct stats *stats, unsigned flags, const char *separator,
                  struct text *out);

/* A row of timeline.csv. It follows the file's own heading, which another release may have written.
 */
void stats_format_row(const char *heading, const struct stats *stats, size_t failures,
                      struct text *out);

/* Adds a row to that file in a campaign's folder, after the heading if the file is new. */
bool stats_append_to_timeline(const char *folder, const struct stats *stats, size_t failures,
                              struct error *error);

#endif
