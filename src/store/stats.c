#include "store/stats.h"

#include "base/json.h"
#include "diversity/hill_numbers.h"
#include "diversity/risk.h"
#include "store/workdir.h"

#include <math.h>
#include <string.h>

#define STAT_ROW(name, format, flags) {#name, format, flags},

static const struct field {
    const char *name, *format;
    unsigned flags;
} fields[STAT_COUNT] = {STATS_FIELDS(STAT_ROW)};

const char *stats_name(enum stat_index index)
{
    return fields[index].name;
}

/* Chao's bound rests on branches that were seen once, so feedback lowers it too. The unseen ones
 * are taken to be at least as many as the present rate would find in as many runs again. */
static void collect_rarity(struct stats *stats, const double *abundances, size_t covered)
{
    stats->well_tested = stats->singletons = 0;
    for (size_t i = 0; i < covered; i++) {
        stats->well_tested += abundances[i] >= WELL_TESTED_TRACES;
        stats->singletons += abundances[i] == 1;
    }
    double chao1 = risk_chao1(abundances, covered);
    double unseen = MAX(chao1, stats->new_branches_per_run * stats->runs);
    stats->unseen_branches = MIN(unseen, MAX(stats->branches_total - (double)covered, 0));
}

void stats_collect_counts(struct stats *stats, struct abundances sum,
                          const struct trace_counts *counts, const struct branches *branches)
{
    /* An estimate can overshoot. */
    stats->unique_traces = MIN((double)sum.traces, stats->valid + stats->invalid);
    stats->unique_valid_traces = MIN((double)sum.valid_traces, stats->valid);
    size_t covered = 0;
    for (size_t branch = 0; branch < sum.end; branch++) {
        sum.valid[covered] = sum.valid[branch];
        sum.all[covered] = sum.all[branch];
        covered += sum.all[branch] > 0;
    }
    for (int q = 0; q <= 2; q++) {
        stats->values[STAT_b0 + q] = hill_number(sum.all, covered, q);
        stats->values[STAT_valid_b0 + q] = hill_number(sum.valid, covered, q);
    }
    stats->branches_total = (double)branches_total(branches);
    collect_rarity(stats, sum.all, covered);
    abundances_free(&sum);
    stats->noisy_branches = (double)branches_count_noisy(branches);
    stats->exact = trace_counts_is_exact(counts);
}

void stats_add_totals(struct stats *stats, const struct stats *other, double factor)
{
    for (size_t i = 0; i < STAT_COUNT; i++)
        if (fields[i].flags & STAT_TOTAL && !isnan(other->values[i]))
            stats->values[i] =
                fmin(fmax(stats->values[i] + factor * other->values[i], 0), STATS_LARGEST);
}

void stats_zero_missing(struct stats *stats)
{
    for (size_t i = 0; i < STAT_COUNT; i++)
        stats->values[i] = isnan(stats->values[i]) ? 0 : stats->values[i];
}

static bool parse_value(const struct field *field, struct view text, double *value)
{
    if (!text.size)
        return !(field->flags & STAT_REQUIRED);
    if (!(field->flags & STAT_BOOLEAN))
        return json_number(text, value) && *value <= STATS_LARGEST;
    *value = view_is(text, "true");
    return true;
}

bool stats_parse(struct stats *stats, struct view json, unsigned flags, struct error *error)
{
    for (size_t i = 0; i < STAT_COUNT; i++) {
        const struct field *field = &fields[i];
        stats->values[i] = NAN;
        if ((field->flags & flags) == flags &&
            !parse_value(field, json_member(json, field->name), &stats->values[i]))
            return error_set(error, "'%s' is missing or out of range", field->name);
    }
    return true;
}

static void add_value(const struct stats *stats, size_t index, struct text *out)
{
    if (fields[index].flags & STAT_BOOLEAN)
        text_puts(out, stats->values[index] > 0 ? "true" : "false");
    else
        text_printf(out, fields[index].format, stats->values[index]);
}

void stats_format(const struct stats *stats, unsigned flags, const char *separator,
                  struct text *out)
{
    for (size_t i = 0; i < STAT_COUNT; i++) {
        if ((fields[i].flags & flags) == flags && !isnan(stats->values[i])) {
            text_printf(out, "%s\"%s\": ", separator, fields[i].name);
            add_value(stats, i, out);
        }
    }
}

void stats_format_row(const char *heading, const struct stats *stats, size_t failures,
                      struct text *out)
{
    do {
        struct view name = {heading, strcspn(heading, ",\r\n")};
        for (size_t i = 0; i < STAT_COUNT; i++)
            if (view_is(name, fields[i].name))
                add_value(stats, i, out);
        if (view_is(name, "failures"))
            text_printf(out, "%zu", failures);
        heading += name.size;
        text_puts(out, *heading == ',' ? "," : "\n");
    } while (*heading++ == ',');
}

bool stats_append_to_timeline(const char *folder, const struct stats *stats, size_t failures,
                              struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_TIMELINE);
    CLEANUP(text_free) struct text lines = {0};
    CLEANUP(text_free) struct text head = file_read_head(path);
    /* An editor may have put a byte-order mark before the first column's name. */
    const char *heading = strstr(head.data, "seconds,");
    text_puts(&lines, head.size ? "" : TIMELINE_HEADING);
    stats_format_row(heading ? heading : TIMELINE_HEADING, stats, failures, &lines);
    return file_append(path, lines.data, lines.size, error);
}
