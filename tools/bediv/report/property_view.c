#include "report/property_view.h"

#include "diversity/hill_numbers.h"
#include "render/html.h"
#include "render/plot.h"
#include "render/table.h"
#include "report/explanations.h"
#include "report/finding_cards.h"
#include "report/places.h"
#include "statistics.h"
#include "store/workdir.h"

#include <inttypes.h>
#include <math.h>

enum { BUILDS_SHOWN = 30, HIGHEST_ORDER = 4 };
#define LOW_STABILITY 0.9

static struct label count_of(double number)
{
    return measure_show(number, LOOK_COUNT);
}

/* Then its past is not known. */
static bool is_union(const struct result *result)
{
    return result->file.merged > 1;
}

/* ---- The top of the view ---- */

static void add_tiles(const struct analysis *analysis, struct text *out)
{
    const struct stats *stats = &analysis->result->file.stats;
    double saved_only = fmax(stats->saved_only_branches, 0); /* NaN in an older file */
    CLEANUP(text_free) struct text covered = {0};
    text_printf(&covered, "of %s; %s rare", count_of(stats->branches_total).text,
                units_count(analysis->breakdown.total.rare).text);
    if (saved_only > 0)
        text_printf(&covered, ", %s only by saved cases", count_of(saved_only).text);
    AUTO_FREE char *common = text_format("B(1); B(2) is %s", count_of(stats->b2).text);
    AUTO_FREE char *diverse = text_format(
        "%s of the runs", measure_show(stats->unique_valid_traces / stats->runs, LOOK_SHARE).text);
    text_puts(out, "<div class=\"tiles\">\n");
    html_tile(out, "files", "Covered branches", count_of(stats->b0 + saved_only).text,
              covered.data);
    html_tile(out, "curves", "Typically exercised", count_of(stats->b1).text, common);
    html_tile(out, "curves", "Diverse valid inputs", count_of(stats->unique_valid_traces).text,
              diverse);
    html_tile(out, "stop", "Residual risk", measure_show(stats->risk, LOOK_CHANCE).text,
              "runs finds a new branch");
    html_tile(out, "findings", "Findings",
              count_of((double)analysis->result->file.findings.count).text, "distinct failures");
    text_puts(out, "</div>\n");
}

static void add_warning(bool applies, const char *text, struct text *out)
{
    if (applies)
        html_put(out, "<p class=\"warning\">{}</p>\n", text);
}

static void add_top(const struct analysis *analysis, struct text *out)
{
    const struct result *result = analysis->result;
    const struct stats *stats = &result->file.stats;
    html_put(out, "<p class=\"note\">{} runs in {} under <code>{}</code>, {} of them valid.",
             count_of(stats->runs).text, units_duration(stats->seconds).text, result->file.strategy,
             measure_show(stats->valid / stats->runs, LOOK_SHARE).text);
    if (is_union(result))
        html_put(out, " They are those of {} campaigns together, so the counts are estimates.",
                 units_count(result->file.merged).text);
    else
        text_printf(out, " Seed %" PRIu64 ".", result->file.seed);
    html_put(out, " <code>{}</code></p>\n", result->file.harness.path);
    if (analysis->is_running)
        html_put(out,
                 "<p class=\"warning\">The campaign is still running. The counts of branches are "
                 "saved less often than the "
                 "other figures, and are of its first {} unique traces.</p>\n",
                 count_of(analysis->sites.traces).text);
    add_warning(analysis->sites.shortfall, analysis->sites.shortfall, out);
    add_warning(stats->branches_total == 0,
                "No code is instrumented. Compile the subject with bediv-cc.", out);
    add_warning(stats->valid == 0 && stats->invalid > 0, "No run was valid, so nothing was tested.",
                out);
    add_warning(stats->stability < LOW_STABILITY,
                "Equal cases often gave different traces, so the counts are inflated.", out);
    add_warning(result->file.stats.exact == 0 && !is_union(result),
                "There were too many unique traces to keep, or they were merged, so the counts are "
                "estimates.",
                out);
    if (stats->saved_only_branches > 0)
        html_put(
            out,
            "<p class=\"note\">Saved cases, such as seeds, are not runs. What only they reach is "
            "shown as covered, but is not in B(q), the curves or the risk: B(0) is {}.</p>\n",
            count_of(stats->b0).text);
    add_tiles(analysis, out);
}

/* ---- Plots ---- */

static void add_curves(const struct result *result, const char *title, const struct measure *shown,
                       size_t count, struct text *out)
{
    if (is_union(result))
        return;
    struct plot plot = {title,
                        NULL,
                        result->file.stats.seconds,
                        shown->look,
                        memory_zeroed(count, sizeof *plot.series),
                        count};
    for (size_t i = 0; i < count; i++) {
        plot.series[i] = (struct series){shown[i].brief, i};
        for (size_t at = 0; at < PLOT_POINTS; at++) {
            struct stats point = result_at(result, plot_x(&plot, at));
            plot.series[i].y[at] = measure_at(&shown[i], &point);
        }
    }
    text_puts(out, "<div class=\"card\">");
    plot_format(&plot, out);
    text_puts(out, "</div>\n");
    free(plot.series);
}

static void add_profile(const struct sites *sites, struct text *out)
{
    struct series series[] = {{"All runs", 0}, {"Valid runs", 1}};
    struct plot plot = {"Diversity profile: B(q) by its order",
                        "q = ",
                        HIGHEST_ORDER,
                        LOOK_COUNT,
                        series,
                        LENGTH(series)};
    AUTO_FREE double *counts = memory_zeroed(sites->count, sizeof *counts);
    AUTO_FREE double *species = memory_zeroed(sites->count, sizeof *species);
    for (size_t valid = 0; valid < LENGTH(series); valid++) {
        size_t covered = 0;
        for (size_t i = 0; i < sites->count; i++) {
            counts[covered] = valid ? sites->items[i].valid_traces : sites->items[i].traces;
            covered += counts[covered] > 0;
        }
        sample_of(counts, covered); /* sorts them, so that equal counts form one group */
        size_t groups = 0;
        for (size_t i = 0; i < covered; i++) {
            if (!groups || counts[i] != counts[groups - 1]) {
                counts[groups] = counts[i];
                species[groups++] = 0;
            }
            species[groups - 1]++;
        }
        for (size_t at = 0; at < PLOT_POINTS; at++)
            series[valid].y[at] = hill_number_of_groups(counts, species, groups, plot_x(&plot, at));
    }
    text_puts(out, "<div class=\"card\">");
    plot_format(&plot, out);
    text_puts(out, "<p class=\"note\">A higher order weighs rare branches less. The flatter the "
                   "line, the more even the testing.</p></div>\n");
}

/* ---- Risk ---- */

/* The earliest moment of the timeline that has all of the covered branches. */
static double time_of_last_branch(const struct result *result)
{
    const struct stats *point = result->timeline;
    while (!(point->b0 >= result->file.stats.b0))
        point++;
    return point->seconds;
}

static void add_risk(const struct result *result, struct text *out)
{
    static const struct measure risk = {.brief = "Risk", .look = LOOK_CHANCE, .field = STAT_risk};
    const struct stats *stats = &result->file.stats;
    double half = round(result_at(result, stats->seconds / 2).b0);
    text_puts(
        out, "<h2 id=\"stop\">May I stop?</h2>\n<div class=\"cards\">\n<div class=\"card prose\">");
    if (stats->runs == 0)
        text_puts(out, "<p>There has been no run yet to judge by.</p>\n");
    else if (!is_union(result))
        html_put(
            out,
            "<p>The second half of the campaign added <b>{}</b> of its {} branches, and all had "
            "been found by <b>{}</b>.</p>\n",
            count_of(stats->b0 - half).text, count_of(stats->b0).text,
            units_duration(time_of_last_branch(result)).text);
    if (stats->risk > 0 && stats->runs > 0)
        html_put(out,
                 "<p>About <b>{}</b> runs now finds a new branch, which at the speed so far is one "
                 "every <b>{}</b>. "
                 "An estimated <b>{}</b> or more branches within the generator's reach are still "
                 "unseen.</p>\n",
                 units_chance(stats->risk).text,
                 units_duration(stats->seconds / stats->runs / stats->risk).text,
                 count_of(stats->unseen_branches).text);
    text_puts(out, "<p class=\"note\">These are estimates from the pace of discovery so far. They "
                   "say nothing of code that the "
                   "generator cannot reach, or of faults in covered branches, and a breakthrough "
                   "can overturn them. "
                   "<code>--until-risk</code> and <code>--until-plateau</code> stop a campaign by "
                   "them.</p></div>\n");
    add_curves(result, "Chance that the next run finds a new branch", &risk, 1, out);
    text_puts(out, "</div>\n");
}

/* ---- Earlier builds, and shards ---- */

static void add_headings(struct table *table, const char *const *headings, size_t count)
{
    table_row(table, ROW_HEADING, "%s", headings[0]);
    for (size_t i = 1; i < count; i++)
        table_cell(table, "%s", headings[i]);
}

static void add_builds(const struct builds *builds, struct text *out)
{
    static const char *const headings[] = {"Build, from", "Time", "Runs",   "Covered", "Change",
                                           "Of",          "B(1)", "Corpus", "Findings"};
    if (builds->count < 2)
        return;
    html_put(out,
             "<h2 id=\"builds\">From build to build</h2>\n<p class=\"note\">{} runs in {} over all "
             "builds. The "
             "newest comes first.</p><div class=\"card\">",
             count_of(builds->total.runs).text, units_duration(builds->total.seconds).text);
    struct table table = {0};
    add_headings(&table, headings, LENGTH(headings));
    for (size_t i = builds->count; i-- > builds->count - MIN(builds->count, BUILDS_SHOWN);) {
        const struct build *build = &builds->items[i];
        table_row(&table, ROW_PLAIN, "%s", html_date(build->started).text);
        table_cell(&table, "%s", units_duration(build->effort.seconds).text);
        table_cell(&table, "%s", count_of(build->effort.runs).text);
        table_cell(&table, "%s", count_of(build->covered).text);
        table_cell(&table, "%+.0f", build->covered - (i ? build[-1].covered : 0));
        const double counts[] = {build->branches, build->b1, build->corpus, build->findings};
        for (size_t j = 0; j < LENGTH(counts); j++)
            table_cell(&table, "%s", count_of(counts[j]).text);
    }
    table_format_html(&table, out);
    text_puts(out, "</div>\n");
}

static void add_shard(struct table *table, const struct input *input)
{
    const struct stats *stats = &input->file.stats;
    enum stop stop = input->file.stopped_by;
    table_row(table, ROW_PLAIN, "%s", file_name(input->folder));
    table_cell(table, "%s", input->file.strategy);
    table_cell(table, "%s", units_duration(stats->seconds).text);
    const double counts[] = {stats->runs, stats->b0, stats->b1, stats->corpus};
    for (size_t i = 0; i < LENGTH(counts); i++)
        table_cell(table, "%s", count_of(counts[i]).text);
    table_cell(table, "%s",
               stop                             ? stop_name(stop)
               : workdir_is_held(input->folder) ? "still running"
                                                : "not known");
}

static void add_shards(const struct inputs *inputs, struct text *out)
{
    static const char *const headings[] = {"Shard", "Strategy", "Time",   "Runs",
                                           "B(0)",  "B(1)",     "Corpus", "Ended by"};
    if (!inputs->count)
        return;
    struct table table = {0};
    add_headings(&table, headings, LENGTH(headings));
    for (size_t i = 0; i < inputs->count; i++)
        if (!inputs->items[i].file.merged)
            add_shard(&table, &inputs->items[i]);
    text_puts(out, "<h2 id=\"shards\">Shards</h2>\n");
    table_format_html(&table, out);
}

void property_view_format(const struct analysis *analysis, struct page_sources *sources,
                          struct text *out)
{
    const struct result *result = analysis->result;
    if (!result) {
        add_warning(
            true, analysis->error ? analysis->error : "Only tests have run, and no campaign.", out);
        finding_cards_format(analysis, out);
        return;
    }
    add_top(analysis, out);
    explanations_format_changes(&analysis->details, sources, out);
    places_format_weak(&analysis->breakdown, !analysis->sites.shortfall, sources, out);
    explanations_format_blockers(analysis, sources, out);
    explanations_format_generator(analysis, sources, out);
    add_risk(result, out);
    finding_cards_format(analysis, out);
    text_puts(out, "<h2 id=\"curves\">Diversity</h2>\n<div class=\"cards\">\n");
    add_curves(result, "Over all runs", &measures[MEASURE_B0], 3, out);
    add_curves(result, "Over valid runs", &measures[MEASURE_VALID_B0], 3, out);
    add_profile(&analysis->sites, out);
    add_curves(result, measures[MEASURE_DIVERSE].title, &measures[MEASURE_DIVERSE], 1, out);
    add_curves(result, "Their share of the runs", &measures[MEASURE_DIVERSE_SHARE], 1, out);
    add_curves(result, measures[MEASURE_WELL_TESTED].title, &measures[MEASURE_WELL_TESTED], 1, out);
    text_puts(out, "</div>\n");
    add_builds(&analysis->builds, out);
    add_shards(&analysis->merged.inputs, out);
}
