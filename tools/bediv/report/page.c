#include "report/page.h"

#include "diversity/hill_numbers.h"
#include "render/html.h"
#include "render/plot.h"
#include "report/places.h"
#include "store/workdir.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_BYTES = 32 << 10, HIGHEST_ORDER = 4 };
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

/* ---- The top of the page ---- */

static void add_tile(const char *anchor, const char *label, struct label value, const char *remark,
                     struct text *out)
{
    html_put(out, "<a class=\"tile\" href=\"#{}\">{}<b>{}</b><small>{}</small></a>\n", anchor,
             label, value.text, remark);
}

static void add_tiles(const struct page *page, struct text *out)
{
    const struct stats *stats = &page->result->file.stats;
    double saved_only = fmax(stats->saved_only_branches, 0); /* NaN in an older file */
    CLEANUP(text_free) struct text covered = {0};
    text_printf(&covered, "of %s; %s rare", count_of(stats->branches_total).text,
                units_count(page->breakdown->total.rare).text);
    if (saved_only > 0)
        text_printf(&covered, ", %s only by saved cases", count_of(saved_only).text);
    AUTO_FREE char *common = text_format("B(1); B(2) is %s", count_of(stats->b2).text);
    AUTO_FREE char *diverse = text_format(
        "%s of the runs", measure_show(stats->unique_valid_traces / stats->runs, LOOK_SHARE).text);
    text_puts(out, "<div class=\"tiles\">\n");
    add_tile("files", "Covered branches", count_of(stats->b0 + saved_only), covered.data, out);
    add_tile("curves", "Typically exercised", count_of(stats->b1), common, out);
    add_tile("curves", "Diverse valid inputs", count_of(stats->unique_valid_traces), diverse, out);
    add_tile("stop", "Residual risk", measure_show(stats->risk, LOOK_CHANCE),
             "runs finds a new branch", out);
    add_tile("findings", "Findings", count_of((double)page->result->file.findings.count),
             "distinct failures", out);
    text_puts(out, "</div>\n");
}

static void add_warning(bool applies, const char *text, struct text *out)
{
    if (applies)
        html_put(out, "<p class=\"warning\">{}</p>\n", text);
}

static void add_top(const struct page *page, struct text *out)
{
    const struct result *result = page->result;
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
    if (page->is_running)
        html_put(out,
                 "<p class=\"warning\">The campaign is still running. The counts of branches are "
                 "saved less often than the "
                 "other figures, and are of its first {} unique traces.</p>\n",
                 count_of(page->sites->traces).text);
    add_warning(page->sites->shortfall, page->sites->shortfall, out);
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
    add_tiles(page, out);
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
    for (size_t valid = 0; valid < LENGTH(series); valid++) {
        size_t covered = 0;
        for (size_t i = 0; i < sites->count; i++) {
            counts[covered] = valid ? sites->items[i].valid_traces : sites->items[i].traces;
            covered += counts[covered] > 0;
        }
        for (size_t at = 0; at < PLOT_POINTS; at++)
            series[valid].y[at] = hill_number(counts, covered, plot_x(&plot, at));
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

/* ---- Findings ---- */

static void add_block(const struct text *text, bool is_binary, struct text *out)
{
    struct view shown = {text->data, MIN(text->size, SHOWN_BYTES)};
    CLEANUP(text_free) struct text dump = {0};
    if (is_binary) {
        text_hex_dump(&dump, shown.data, shown.size);
        shown = text_view(&dump);
    }
    text_puts(out, is_binary ? "<pre class=\"hexdump\">\n" : "<pre>\n");
    html_bytes(out, shown.data, shown.size);
    text_puts(out, "</pre>\n");
    if (text->size > SHOWN_BYTES)
        text_printf(out, "<p class=\"note\">These are the first %s bytes.</p>\n",
                    units_count(SHOWN_BYTES).text);
}

/* Fails if the file is missing or too large to show. */
static bool read_file_of(const struct finding *finding, const char *name, struct text *contents)
{
    AUTO_FREE char *path = workdir_path(finding->folder, name);
    text_puts(contents, "");
    return file_read(path, RECORD_MAX_INPUT, contents, &(struct error){0});
}

static void add_finding(const struct finding *finding, struct text *out)
{
    const struct failure *failure = &finding->failure;
    CLEANUP(text_free) struct text input = {0};
    CLEANUP(text_free) struct text report = {0};
    AUTO_FREE char *cause = memory_copy(failure->cause.data, strcspn(failure->cause.data, "\n"));
    bool has_input = read_file_of(finding, FINDING_INPUT, &input);
    html_put(out,
             "<div class=\"card finding\"><h3>{} <small>first at {}; seen {} "
             "time{}{}</small></h3>\n<p>{} <code>{}</code></p>\n",
             failure->id, units_duration(finding->first.seconds).text,
             units_count(finding->count).text, finding->count == 1 ? "" : "s",
             finding->reproducible ? "" : "; not reproduced in a fresh process", cause,
             failure->place);
    if (has_input) {
        text_printf(out, "<p class=\"note\">%s input, %s byte%s:</p>",
                    file_exists_in(finding->folder, FINDING_SHRUNK) ? "Shrunk" : "Original",
                    units_count(input.size).text, input.size == 1 ? "" : "s");
        add_block(&input, text_is_binary(input.data, input.size), out);
    }
    if (read_file_of(finding, FINDING_REPORT, &report)) {
        text_printf(out, "<details%s><summary>The full report, and how to replay it</summary>",
                    has_input ? "" : " open");
        add_block(&report, false, out);
        text_puts(out, "</details>");
    } else {
        text_puts(out, "<p class=\"note\">It has no report yet.</p>");
    }
    text_puts(out, "</div>\n");
}

/* The folder does not say which of them are fixed, and which are stale. */
static void add_earlier_findings(const struct result *result, struct text *out)
{
    CLEANUP(strings_free) struct strings folders = {0};
    CLEANUP(text_free) struct text ids = {0};
    workdir_list_failures(result->folder, &folders, &(struct error){0});
    for (size_t i = 0; i < folders.count; i++) {
        const char *id = file_name(folders.items[i]);
        if (!findings_get(&result->file.findings, id) &&
            file_exists_in(folders.items[i], FINDING_ORIGINAL))
            text_printf(&ids, "%s%s", ids.size ? ", " : "", id);
    }
    if (ids.size)
        html_put(out,
                 "<p class=\"warning\">Found earlier, and not seen in this build: {}. The "
                 "harness's <code>test</code> command says whether each is fixed.</p>\n",
                 ids.data);
    else if (!result->file.findings.count)
        text_puts(out, "<p>None.</p>\n");
}

void page_format_campaign(const struct page *page, struct text *out)
{
    const struct result *result = page->result;
    html_begin(out, result->file.property);
    add_top(page, out);
    text_puts(out, "<h2>What is poorly tested</h2>\n");
    places_format_weak(page->breakdown, !page->sites->shortfall, out);
    add_risk(result, out);
    text_puts(out, "<h2 id=\"findings\">Findings</h2>\n");
    add_earlier_findings(result, out);
    for (size_t i = 0; i < result->file.findings.count; i++)
        add_finding(&result->file.findings.items[i], out);
    text_puts(out, "<h2 id=\"curves\">Diversity</h2>\n<div class=\"cards\">\n");
    add_curves(result, "Over all runs", &measures[MEASURE_B0], 3, out);
    add_curves(result, "Over valid runs", &measures[MEASURE_VALID_B0], 3, out);
    add_profile(page->sites, out);
    add_curves(result, measures[MEASURE_DIVERSE].title, &measures[MEASURE_DIVERSE], 1, out);
    add_curves(result, "Their share of the runs", &measures[MEASURE_DIVERSE_SHARE], 1, out);
    add_curves(result, measures[MEASURE_WELL_TESTED].title, &measures[MEASURE_WELL_TESTED], 1, out);
    text_puts(out, "</div>\n");
    if (page->shards)
        text_printf(out, "<h2 id=\"shards\">Shards</h2>\n%s", page->shards);
    text_puts(out, "<h2 id=\"files\">Files and functions</h2>\n<p class=\"note\">A name "
                   "opens its source, and a heading sorts the table.</p>\n");
    places_format_all(page->breakdown, out);
    places_format_sources(page->breakdown, page->sites->built, out);
    html_end(out);
}
