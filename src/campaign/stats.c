#include "campaign/stats.h"

#include "diversity/hill.h"

#include <inttypes.h>
#include <stdlib.h>

/* The numbers that stats.json and timeline.csv have in common. */
static const struct column {
    const char *name;
    size_t offset;
    int decimals; /* of a double, or one of the next two */
} columns[] = {
#define COUNT (-1)
#define FLAG (-2)
#define COLUMN(name, field, decimals)                 \
    {                                                 \
        name, offsetof(struct stats, field), decimals \
    }
    COLUMN("seconds", seconds, 3),
    COLUMN("cpu_seconds", cpu_seconds, 3),
    COLUMN("runs", runs, COUNT),
    COLUMN("valid", valid, COUNT),
    COLUMN("invalid", invalid, COUNT),
    COLUMN("over_budget", over_budget, COUNT),
    COLUMN("cut", cut, COUNT),
    COLUMN("structural_mutations", lineages[LINEAGE_STRUCTURAL].runs, COUNT),
    COLUMN("value_mutations", lineages[LINEAGE_VALUE].runs, COUNT),
    COLUMN("corpus", corpus, COUNT),
    COLUMN("branches_total", branches_total, COUNT),
    COLUMN("noisy_branches", noisy_branches, COUNT),
    COLUMN("stability", stability, 4),
    COLUMN("unique_traces", unique_traces, COUNT),
    COLUMN("unique_valid_traces", unique_valid_traces, COUNT),
    COLUMN("b0", b[0], 0),
    COLUMN("b1", b[1], 6),
    COLUMN("b2", b[2], 6),
    COLUMN("valid_b0", valid_b[0], 0),
    COLUMN("valid_b1", valid_b[1], 6),
    COLUMN("valid_b2", valid_b[2], 6),
    COLUMN("exact", exact, FLAG),
};

void stats_collect(struct stats *stats, const struct searcher *searcher)
{
    const struct search *search = searcher->search;
    const struct progress *progress = searcher->progress;
    struct abundances sum = census_sum(&searcher->tally, 1, branches_end(&search->branches));
    stats->unique_traces = sum.traces;
    stats->unique_valid_traces = sum.valid_traces;
    /* The worker counts a run before its verdict and its trace, so it is read after them. */
    stats->over_budget = progress->over_budget;
    stats->valid = progress->valid;
    stats->invalid = progress->invalid;
    stats->runs = progress->runs;
    uint64_t stable = progress->stable_repeats;
    stats->stability = progress->repeats ? (double)stable / (double)progress->repeats : 1;
    memcpy(stats->lineages, progress->lineages, sizeof stats->lineages);
    for (size_t q = 0; q < LENGTH(stats->b); q++) {
        stats->b[q] = hill_number(sum.all, sum.end, (double)q);
        stats->valid_b[q] = hill_number(sum.valid, sum.end, (double)q);
    }
    abundances_free(&sum);
    stats->corpus = search->corpus.files;
    stats->branches_total = branches_total(&search->branches);
    stats->noisy_branches = branches_count_noisy(&search->branches);
    stats->exact = !hashset_is_full(&search->traces);
}

static void add_value(const struct stats *stats, const struct column *column, struct text *out)
{
    const void *value = (const char *)stats + column->offset;
    if (column->decimals == COUNT)
        text_printf(out, "%" PRIu64, *(const uint64_t *)value);
    else if (column->decimals == FLAG)
        text_puts(out, *(const bool *)value ? "true" : "false");
    else
        text_printf(out, "%.*f", column->decimals, *(const double *)value);
}

void stats_format_heading(struct text *out)
{
    for (size_t i = 0; i < LENGTH(columns); i++)
        text_printf(out, "%s,", columns[i].name);
    text_puts(out, "failures\n");
}

void stats_format_row(const struct stats *stats, struct text *out)
{
    for (size_t i = 0; i < LENGTH(columns); i++) {
        add_value(stats, &columns[i], out);
        text_puts(out, ",");
    }
    text_printf(out, "%" PRIu64 "\n", stats->failures);
}

static void add_harness(const struct settings *settings, struct text *out)
{
    char *program = file_this_program();
    char *folder = file_absolute(".");
    text_puts(out, "{\"path\": ");
    text_json(out, program);
    text_puts(out, ", \"arguments\": [");
    for (int i = 1; i < settings->argc; i++) {
        text_puts(out, i > 1 ? ", " : "");
        text_json(out, settings->argv[i]);
    }
    text_puts(out, "], \"folder\": ");
    text_json(out, folder);
    text_puts(out, "}");
    free(folder);
    free(program);
}

static void add_finding(const struct finding *finding, struct text *out)
{
    text_printf(
        out,
        "{\"id\": \"%s\", \"kind\": \"%s\", \"count\": %" PRIu64 ", \"first_seconds\": %.3f, "
        "\"first_run\": %" PRIu64 ", \"reproducible\": %s}",
        finding->failure.id, failure_kind_name(finding->failure.kind), finding->count,
        finding->first_seconds, finding->first_run, finding->reproducible ? "true" : "false");
}

void stats_format_json(const struct stats *stats, const struct settings *settings, uint64_t build,
                       const struct findings *findings, struct text *out)
{
    text_printf(out, "{\n  \"format\": %d,\n  \"property\": ", STATS_FORMAT);
    text_json(out, settings->property->name);
    text_printf(out, ",\n  \"strategy\": \"%s\",\n  \"generator\": null,\n",
                settings->strategy->name);
    text_printf(out, "  \"seed\": %" PRIu64 ",\n  \"build\": \"%016" PRIx64 "\",\n  \"harness\": ",
                settings->seed, build);
    add_harness(settings, out);
    for (size_t i = 0; i < LENGTH(columns); i++) {
        text_printf(out, ",\n  \"%s\": ", columns[i].name);
        add_value(stats, &columns[i], out);
    }
    text_puts(out, ",\n  \"failures\": [");
    for (size_t i = 0; i < findings->count; i++) {
        text_puts(out, i ? ",\n    " : "\n    ");
        add_finding(&findings->items[i], out);
    }
    text_puts(out, findings->count ? "\n  ]\n}\n" : "]\n}\n");
}
