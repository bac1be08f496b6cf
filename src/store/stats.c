#include "store/stats.h"

#include "base/json.h"
#include "diversity/hill_numbers.h"
#include "executor/target.h"
#include "generators/spec.h"

#include <inttypes.h>
#include <stdlib.h>

/* The numbers that stats.json and timeline.csv have in common. */
static const struct column {
    const char *name;
    size_t offset;
    int decimals; /* of a double, or one of the next three */
    bool is_total;
} columns[] = {
#define COUNT (-1)
#define FLAG (-2)
#define RATE (-3)
#define COLUMN(name, field, decimals)                 \
    {                                                 \
        name, offsetof(struct stats, field), decimals \
    }
#define TOTAL(name, field, decimals)                        \
    {                                                       \
        name, offsetof(struct stats, field), decimals, true \
    }
    TOTAL("seconds", seconds, 3),
    TOTAL("cpu_seconds", cpu_seconds, 3),
    TOTAL("runs", runs, COUNT),
    TOTAL("valid", valid, COUNT),
    TOTAL("invalid", invalid, COUNT),
    TOTAL("over_budget", over_budget, COUNT),
    TOTAL("cut", cut, COUNT),
    TOTAL("input_bytes", input_bytes, COUNT),
    TOTAL("choices", choices, COUNT),
    TOTAL("structural_mutations", structural_mutations, COUNT),
    TOTAL("value_mutations", value_mutations, COUNT),
    COLUMN("corpus", corpus, COUNT),
    COLUMN("branches_total", branches_total, COUNT),
    COLUMN("noisy_branches", noisy_branches, COUNT),
    TOTAL("repeats", repeats, COUNT),
    COLUMN("stability", stability, 4),
    COLUMN("unique_traces", unique_traces, COUNT),
    COLUMN("unique_valid_traces", unique_valid_traces, COUNT),
    COLUMN("b0", b[0], 0),
    COLUMN("b1", b[1], 6),
    COLUMN("b2", b[2], 6),
    COLUMN("valid_b0", valid_b[0], 0),
    COLUMN("valid_b1", valid_b[1], 6),
    COLUMN("valid_b2", valid_b[2], 6),
    COLUMN("well_tested", well_tested, COUNT),
    COLUMN("singletons", singletons, COUNT),
    COLUMN("discoveries", discoveries, COUNT),
    COLUMN("risk", risk.chance, RATE),
    COLUMN("new_branches_per_run", risk.branches_per_run, RATE),
    COLUMN("unseen_branches", unseen_branches, 0),
    COLUMN("exact", exact, FLAG),
};

const char *stats_stop_name(enum stop stop)
{
    static const char *const names[STOP_COUNT] = {"",        "time",    "runs",         "risk",
                                                  "plateau", "failure", "interruption", "error"};
    return names[stop];
}

static void collect_runs(struct stats *stats, const struct stats *before,
                         const struct progress *progress)
{
    stats->over_budget = before->over_budget + progress->over_budget;
    stats->valid = before->valid + progress->valid;
    stats->invalid = before->invalid + progress->invalid;
    stats->runs = before->runs + progress->runs;
    stats->input_bytes = before->input_bytes + progress->input_bytes;
    stats->choices = before->choices + progress->choices;
    stats->structural_mutations =
        before->structural_mutations + progress->lineages[LINEAGE_STRUCTURAL].runs;
    stats->value_mutations = before->value_mutations + progress->lineages[LINEAGE_VALUE].runs;
    double stable = before->stability * (double)before->repeats + (double)progress->stable_repeats;
    stats->repeats = before->repeats + progress->repeats;
    stats->stability = stats->repeats ? MIN(stable / (double)stats->repeats, 1) : 1;
    stats->is_mixed = before->is_mixed;
}

/* Chao's bound rests on branches that were seen once, so feedback lowers it too. The unseen ones
 * are taken to be at least as many as the present pace would find in as many runs again. */
static void collect_rarity(struct stats *stats, const double *abundances, size_t covered)
{
    stats->well_tested = stats->singletons = 0;
    for (size_t i = 0; i < covered; i++) {
        stats->well_tested += abundances[i] >= WELL_TESTED_TRACES;
        stats->singletons += abundances[i] == 1;
    }
    double chao1 = risk_chao1(abundances, covered);
    double unseen = MAX(chao1, stats->risk.branches_per_run * (double)stats->runs);
    stats->unseen_branches = MIN(unseen, MAX((double)stats->branches_total - (double)covered, 0));
}

/* Frees the sum. */
static void collect_counts(struct stats *stats, struct abundances sum,
                           const struct trace_counts *counts, const struct branches *branches)
{
    /* An estimate can overshoot. */
    stats->unique_traces = MIN(sum.traces, stats->valid + stats->invalid);
    stats->unique_valid_traces = MIN(sum.valid_traces, stats->valid);
    size_t covered = 0;
    for (size_t branch = 0; branch < sum.end; branch++) {
        sum.valid[covered] = sum.valid[branch];
        sum.all[covered] = sum.all[branch];
        covered += sum.all[branch] > 0;
    }
    for (size_t q = 0; q < LENGTH(stats->b); q++) {
        stats->b[q] = hill_number(sum.all, covered, (double)q);
        stats->valid_b[q] = hill_number(sum.valid, covered, (double)q);
    }
    stats->branches_total = branches_total(branches);
    collect_rarity(stats, sum.all, covered);
    abundances_free(&sum);
    stats->noisy_branches = branches_count_noisy(branches);
    stats->exact = trace_counts_is_exact(counts);
}

void stats_collect(struct stats *stats, const struct stats *before, const struct search *search)
{
    struct abundances sum = trace_counts_sum(&search->counts, branches_end(&search->branches));
    struct progress progress = search_progress(search);
    collect_runs(stats, before, &progress);
    stats->discoveries = progress.discoveries.count;
    stats->risk = risk_after(&progress.discoveries, stats->runs);
    stats->corpus = search->corpus.files;
    collect_counts(stats, sum, &search->counts, &search->branches);
}

void stats_collect_census(struct stats *stats, const struct trace_counts *counts,
                          const struct branches *branches)
{
    collect_counts(stats, trace_counts_sum(counts, branches_end(branches)), counts, branches);
}

/* ---- Reading ---- */

static bool parse_value(struct stats *stats, const struct column *column, struct view json)
{
    struct view text = json_member(json, column->name);
    void *value = (char *)stats + column->offset;
    if (column->decimals == COUNT)
        return view_to_number(text, 10, value) && *(uint64_t *)value <= INT64_MAX;
    if (column->decimals != FLAG)
        return json_number(text, value) && *(double *)value <= (double)INT64_MAX;
    *(bool *)value = view_is(text, "true");
    return true;
}

bool stats_parse(struct stats *stats, struct view json, struct error *error)
{
    uint64_t format = 0;
    *stats = (struct stats){0};
    if (view_to_number(json_member(json, "format"), 10, &format) && format > STATS_FORMAT)
        return error_set(error, "is in a newer format than this bediv reads");
    bool is_sound = format;
    for (size_t i = 0; is_sound && i < LENGTH(columns); i++)
        is_sound = parse_value(stats, &columns[i], json);
    return (is_sound && stats->stability <= 1) || error_set(error, "is damaged");
}

/* The sum is kept where a file can hold it. */
static void add_total(struct stats *stats, const struct stats *other, const struct column *column,
                      int sign)
{
    void *value = (char *)stats + column->offset;
    const void *term = (const char *)other + column->offset;
    if (column->decimals == COUNT)
        *(uint64_t *)value =
            MIN(*(uint64_t *)value + (uint64_t)sign * *(const uint64_t *)term, INT64_MAX);
    else
        *(double *)value = MAX(*(double *)value + sign * *(const double *)term, 0);
}

bool stats_add_totals(struct stats *stats, struct view json)
{
    struct stats read = {0};
    for (const struct column *column = columns; column < columns + LENGTH(columns); column++) {
        if (column->is_total && !parse_value(&read, column, json))
            return false;
        if (column->is_total)
            add_total(stats, &read, column, 1);
    }
    return true;
}

/* An ID names a folder, so nothing else may pass for one. */
static bool parse_id(struct view id, enum failure_kind *kind)
{
    enum { DIGITS = 8 };
    for (*kind = 0; *kind < FAILURE_KIND_COUNT; ++*kind) {
        const char *name = failure_kind_name(*kind);
        size_t size = strlen(name);
        if (id.size == size + 1 + DIGITS && memcmp(id.data, name, size) == 0 &&
            id.data[size] == '-' && view_to_number(view_skip(id, size + 1), 16, &(uint64_t){0}))
            return true;
    }
    return false;
}

bool stats_parse_finding(struct view item, struct finding *finding)
{
    struct view id = json_unquoted(json_member(item, "id"));
    *finding = (struct finding){.reproducible = view_is(json_member(item, "reproducible"), "true")};
    if (!parse_id(id, &finding->failure.kind))
        return false;
    memcpy(finding->failure.id, id.data, id.size);
    return view_to_number(json_member(item, "count"), 10, &finding->count) &&
           json_number(json_member(item, "first_seconds"), &finding->first.seconds) &&
           view_to_number(json_member(item, "first_run"), 10, &finding->first.run);
}

void stats_recall_findings(struct view json, struct findings *findings)
{
    struct view item;
    for (struct view rest = json_member(json, "failures"); json_next(&rest, &item);) {
        struct finding read;
        struct finding *finding =
            stats_parse_finding(item, &read)
                ? findings_recall(findings, read.failure.id, read.failure.kind)
                : NULL;
        if (!finding)
            continue;
        finding->count = finding->earlier_count = read.count;
        finding->first = read.first;
        finding->reproducible = read.reproducible;
    }
}

/* ---- Writing ---- */

static void add_value(const struct stats *stats, const struct column *column, struct text *out)
{
    const void *value = (const char *)stats + column->offset;
    if (column->decimals == COUNT)
        text_printf(out, "%" PRIu64, *(const uint64_t *)value);
    else if (column->decimals == FLAG)
        text_puts(out, *(const bool *)value ? "true" : "false");
    else if (column->decimals == RATE)
        text_printf(out, "%.6g", *(const double *)value);
    else
        text_printf(out, "%.*f", column->decimals, *(const double *)value);
}

void stats_format_growth(const struct stats *stats, const struct stats *before, struct text *out)
{
    struct stats growth = *stats;
    for (const struct column *column = columns; column < columns + LENGTH(columns); column++) {
        if (!column->is_total)
            continue;
        add_total(&growth, before, column, -1);
        text_printf(out, ", \"%s\": ", column->name);
        add_value(&growth, column, out);
    }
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
    for (size_t i = 0; i < settings->subject.count; i++) {
        text_puts(out, i ? ", " : "], \"subject\": [");
        text_json(out, settings->subject.items[i]);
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
        finding->first.seconds, finding->first.run, finding->reproducible ? "true" : "false");
}

void stats_format_head(const struct stats *stats, const struct settings *settings, uint64_t build,
                       struct text *out)
{
    text_puts(out, "\"property\": ");
    text_json(out, settings->property->name);
    text_printf(out, ",\n  \"strategy\": \"%s\",\n  \"generator\": ",
                stats->is_mixed ? "mixed" : settings->strategy->name);
    if (settings->property == &target_property)
        text_json(out, settings->spec->name);
    else
        text_puts(out, "null");
    text_printf(out,
                ",\n  \"seed\": %" PRIu64 ",\n  \"build\": \"%016" PRIx64 "\",\n  \"harness\": ",
                settings->seed, build);
    add_harness(settings, out);
    text_printf(out, stats->stop ? ",\n  \"stopped_by\": \"%s\"" : ",\n  \"stopped_by\": null%s",
                stats_stop_name(stats->stop));
    text_printf(out, ",\n  \"jobs\": %zu", settings->jobs);
    if (settings->shard)
        text_printf(out, ",\n  \"shard\": \"%s\"", settings->shard);
}

void stats_format_json(const struct stats *stats, struct view head, const struct findings *findings,
                       struct view starts, struct text *out)
{
    text_printf(out, "{\n  \"format\": %d,\n  ", STATS_FORMAT);
    text_append(out, head.data, head.size);
    for (size_t i = 0; i < LENGTH(columns); i++) {
        text_printf(out, ",\n  \"%s\": ", columns[i].name);
        add_value(stats, &columns[i], out);
    }
    text_puts(out, ",\n  \"failures\": [");
    for (size_t i = 0; i < findings->count; i++) {
        text_puts(out, i ? ",\n    " : "\n    ");
        add_finding(&findings->items[i], out);
    }
    text_printf(out, "%s],\n  \"starts\": [", findings->count ? "\n  " : "");
    text_append(out, starts.data, starts.size);
    text_puts(out, "\n  ]\n}\n");
}
