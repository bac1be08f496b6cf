#include "cli/display.h"

#include "cli/change_lines.h"
#include "cli/label_lines.h"
#include "cli/results/outcome.h"
#include "cli/saved_cases.h"
#include "cli/warnings.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "generators/spec.h"
#include "store/workdir.h"

#include <inttypes.h>
#include <math.h>

/* In seconds. Plain lines thin out as the campaign goes on. */
#define RATE_PERIOD 1.0
#define SHORTEST_LINE_PERIOD 2.0
#define LONGEST_LINE_PERIOD 300.0

enum { PANEL_LINES = 11 };

static double percent(double part, double whole)
{
    return whole > 0 ? 100 * part / whole : 0;
}

/* The stats include earlier sessions, and the limits and rates do not. */
static double own_seconds(const struct snapshot *now)
{
    return now->stats.seconds - now->before.seconds;
}

static double own_runs(const struct snapshot *now)
{
    return now->stats.runs - now->before.runs;
}

/* ---- The panel ---- */

static void add_progress(const struct display *display, struct text *out)
{
    const struct settings *settings = display->now.settings;
    const struct stats *stats = &display->now.stats;
    double searched = display->now.search_seconds;
    double runs = own_runs(&display->now);
    double left = settings->stop.time - searched;
    if (settings->search.runs != UINT64_MAX && display->rate > 0)
        left = MIN(left, ((double)settings->search.runs - runs) / display->rate);
    terminal_put(&display->terminal, out, STYLE_DIM, "  time       ");
    text_printf(out, "%-12s ", units_duration(stats->seconds).text);
    if (isinf(left)) {
        if (settings->stop.until_risk > 0)
            terminal_put(&display->terminal, out, STYLE_DIM, "until the risk is %s; ",
                         units_chance(settings->stop.until_risk).text);
        if (settings->stop.until_plateau > 0)
            terminal_put(&display->terminal, out, STYLE_DIM, "until a plateau of %s; ",
                         units_duration(settings->stop.until_plateau).text);
        terminal_put(&display->terminal, out, STYLE_DIM, "Ctrl-C ends the campaign\n");
        return;
    }
    double done =
        MAX(searched / settings->stop.time, percent(runs, (double)settings->search.runs) / 100);
    terminal_put_bar(&display->terminal, done, out);
    text_printf(out, " %3.0f%%, %s left\n", 100 * MIN(done, 1), units_duration(MAX(left, 0)).text);
}

static void add_row(const struct display *display, struct text *out, const char *label,
                    double count)
{
    terminal_put(&display->terminal, out, STYLE_DIM, "  %-11s", label);
    terminal_put(&display->terminal, out, STYLE_BOLD, "%-12s ", stats_show(count).text);
}

static void add_hill_numbers(const struct display *display, struct text *out, const char *label,
                             const double *b)
{
    terminal_put(&display->terminal, out, STYLE_DIM, "  %-11s", label);
    for (int q = 0; q < 3; q++) {
        text_printf(out, "B(%d) ", q);
        terminal_put(&display->terminal, out, STYLE_BOLD, "%-7s ", stats_show(b[q]).text);
    }
}

static void add_mutations(const struct display *display, struct text *out)
{
    static const char *const names[LINEAGE_COUNT] = {"fresh", "structural", "value", "mixed"};
    const struct progress *progress = &display->now.progress;
    terminal_put(&display->terminal, out, STYLE_DIM, "  mutations  ");
    CLEANUP(text_free) struct text yields = {0};
    for (size_t i = 0; i < LINEAGE_COUNT; i++) {
        const struct yield *yield = &progress->lineages[i];
        double share = percent((double)yield->runs, (double)progress->runs);
        if (share < 0.5)
            continue;
        text_printf(out, "%s%.0f%% %s", yields.size ? ", " : "", share, names[i]);
        text_printf(&yields, "%s %.0f%%", yields.size ? "," : "; diverse:",
                    percent((double)yield->new_valid_traces, (double)yield->runs));
    }
    terminal_put(&display->terminal, out, STYLE_DIM, "%s\n", yields.size ? yields.data : "");
}

static void add_exchange(const struct snapshot *snapshot, struct text *out)
{
    size_t peers = snapshot->peers;
    if (peers)
        text_printf(out, "; %s taken from %s other shard%s", units_count(snapshot->imported).text,
                    units_count(peers).text, peers == 1 ? "" : "s");
    else
        text_puts(out, "; no other shard has been seen");
}

static void add_figures(const struct display *display, double rate, struct text *out)
{
    const struct stats *stats = &display->now.stats;
    add_row(display, out, "runs", stats->runs);
    text_printf(out, "%s a second, %.1f%% valid\n", stats_show(rate).text,
                percent(stats->valid, stats->runs));
    add_row(display, out, "diverse", stats->unique_valid_traces);
    text_printf(out, "valid inputs with a trace of their own, %.1f%% of runs\n",
                percent(stats->unique_valid_traces, stats->runs));
    add_hill_numbers(display, out, "all runs", &stats->values[STAT_b0]);
    terminal_put(&display->terminal, out, STYLE_DIM, "of %s branches%s\n",
                 stats_show(stats->branches_total).text, stats->exact > 0 ? "" : " (est.)");
    add_hill_numbers(display, out, "valid runs", &stats->values[STAT_valid_b0]);
    terminal_put(&display->terminal, out, STYLE_DIM, "stability %.0f%%\n",
                 floor(100 * stats->stability));
    if (stats->saved_only_branches > 0) {
        add_row(display, out, "saved", stats->saved_only_branches);
        text_printf(out, "more branch%s covered only by saved cases, which are not runs\n",
                    stats->saved_only_branches == 1 ? "" : "es");
    }
    terminal_put(&display->terminal, out, STYLE_DIM, "  risk       ");
    terminal_put(&display->terminal, out, STYLE_BOLD, "%-12s ", units_chance(stats->risk).text);
    text_printf(out, "runs finds a new branch; an estimated %s%s unseen\n",
                stats_show(stats->unseen_branches).text,
                stats->unseen_branches >= 0.5 ? " or more" : "");
    add_mutations(display, out);
    add_row(display, out, "corpus", stats->corpus);
    size_t seeds = display->now.seeds->count;
    size_t next_seed = display->now.seeds_begun;
    text_puts(out, stats->corpus == 1 ? "case" : "cases");
    if (next_seed < seeds)
        text_printf(out, ", with %s to run before the search begins",
                    units_count(seeds - next_seed).text);
    else if (display->now.settings->shard)
        add_exchange(&display->now, out);
    text_puts(out, "\n");
    size_t failures = display->now.findings->count;
    terminal_put(&display->terminal, out, STYLE_DIM, "  failures   ");
    terminal_put(&display->terminal, out, failures ? STYLE_RED : STYLE_GREEN, "%zu\n", failures);
}

static void draw_panel(struct display *display, struct text *out)
{
    struct text panel = {0};
    add_progress(display, &panel);
    add_figures(display, display->rate, &panel);
    display->lines_drawn = terminal_draw_panel(&panel, out);
}

/* ---- Lines that stay ---- */

double display_line_period(double seconds)
{
    return MIN(MAX(SHORTEST_LINE_PERIOD, seconds / 4), LONGEST_LINE_PERIOD);
}

static void add_plain_line(struct display *display, struct text *out)
{
    const struct stats *stats = &display->now.stats;
    text_printf(out,
                "[%s] runs %.0f (%.0f/s), valid %.1f%%, diverse valid %.0f, B(0) %.0f, B(1) %.1f, "
                "B(2) %.1f, risk %.2g, corpus %.0f, failures %zu\n",
                units_duration(stats->seconds).text, stats->runs, display->rate,
                percent(stats->valid, stats->runs), stats->unique_valid_traces, stats->b0,
                stats->b1, stats->b2, stats->risk, stats->corpus, display->now.findings->count);
    display->line_due =
        own_seconds(&display->now) + display_line_period(own_seconds(&display->now));
}

static void add_regressions(struct display *display, struct text *out)
{
    const struct regressions *regressions = display->now.regressions;
    for (; display->regressions_told < regressions->checked; display->regressions_told++) {
        const struct regression *failure = &regressions->items[display->regressions_told];
        CLEANUP(text_free) struct text line = {0};
        const struct finding *entry = findings_get(display->now.histories, failure->id);
        bool is_old_news = failure->outcome == REGRESSION_FIXED && entry &&
                           *entry->history.fixed.text && !entry->is_just_fixed;
        if (!display->is_brief || !is_old_news)
            saved_cases_format_regression(failure, &line);
        if (line.size)
            terminal_put(&display->terminal, out,
                         failure->outcome == REGRESSION_FIXED ? STYLE_GREEN : STYLE_PLAIN, "%s",
                         line.data);
    }
}

static bool tells_first(struct display *display, const char *id)
{
    if (strings_have(&display->told, id))
        return false;
    strings_add(&display->told, text_format("%s", id));
    return true;
}

static void add_new_findings(struct display *display, struct text *out)
{
    const struct findings *findings = display->now.findings;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (!finding->is_new || !tells_first(display, finding->failure.id))
            continue;
        text_printf(out, "[%s] ", units_duration(finding->first.seconds).text);
        terminal_put(&display->terminal, out, STYLE_RED, "%s: ", finding->failure.id);
        outcome_format_cause(&display->terminal, &finding->failure, out);
    }
}

static void add_findings(const struct display *display, struct text *out)
{
    CLEANUP(findings_free) struct findings findings = {0};
    outcome_copy_findings(&findings, display->now.findings, display->now.histories);
    for (size_t i = 0; i < findings.count; i++)
        outcome_format_finding(&display->terminal, &findings.items[i], NULL, out);
}

static void add_history(const struct display *display, struct text *out)
{
    const struct builds *builds = display->now.builds;
    if (builds->count < 2)
        return;
    add_row(display, out, "all builds", builds->total.runs);
    text_printf(out, "runs in %s; this one covers %s branches, and the last %s\n",
                units_duration(builds->total.seconds).text,
                stats_show(builds->items[builds->count - 1].covered).text,
                stats_show(builds->items[builds->count - 2].covered).text);
}

/* ---- The display ---- */

struct display display_start(struct snapshot now, bool is_brief)
{
    const struct settings *settings = now.settings;
    struct display display = {.now = now,
                              .terminal = terminal_find(PANEL_LINES),
                              is_brief,
                              .line_due = SHORTEST_LINE_PERIOD};
    if (is_brief)
        return display;
    struct text out = {0};
    terminal_put(&display.terminal, &out, STYLE_BOLD, "Fuzzing %s", settings->exec.property->name);
    if (settings->exec.property == &target_property) {
        text_puts(&out, " on ");
        text_show_line(&out, file_name(settings->exec.spec->name));
    }
    text_printf(&out, " with %s, seed %" PRIu64, settings->search.strategy->name,
                settings->search.seed);
    if (settings->search.jobs > 1)
        text_printf(&out, ", in %zu jobs", settings->search.jobs);
    if (settings->shard)
        text_printf(&out, ", as the shard %s", settings->shard);
    text_puts(&out, "\n");
    if (now.before.runs > 0)
        text_printf(&out, "Resuming after %s runs in %s\n", stats_show(now.before.runs).text,
                    units_duration(now.before.seconds).text);
    else if (now.builds->count > 1 && now.builds->set_aside)
        text_printf(
            &out,
            "Counting starts afresh for this build; the last one's figures are in " WORKDIR_EARLIER
            "/%" PRIu64 "\n",
            now.builds->set_aside);
    if (now.seeds->count || now.regressions->count)
        text_printf(&out, "Starting from %s saved case%s and %zu kept failure%s\n",
                    units_count(now.seeds->count).text, now.seeds->count == 1 ? "" : "s",
                    now.regressions->count, now.regressions->count == 1 ? "" : "s");
    text_flush(&out, stdout);
    return display;
}

static void measure_rate(struct display *display)
{
    double runs = own_runs(&display->now);
    double period = display->shown_at - display->rate_seconds;
    if (period >= RATE_PERIOD || (display->rate_runs == 0 && period > 0))
        display->rate = (runs - display->rate_runs) / period;
    if (period >= RATE_PERIOD) {
        display->rate_seconds = display->shown_at;
        display->rate_runs = runs;
    }
}

/* Replaces the panel with what has come to be known. A setup or the first case may still load the
 * subject, so the build is judged only after those. */
static void replace_panel(struct display *display, bool is_last, struct text *out)
{
    terminal_erase_panel(&display->lines_drawn, out);
    add_regressions(display, out);
    if (!display->has_told_of_seeds && (is_last || display->now.are_seeds_over)) {
        display->has_told_of_seeds = true;
        if (!display->is_brief || !saved_cases_corpus_is_intact(&display->now))
            saved_cases_format_corpus(&display->now, out);
        saved_cases_format_seeds(&display->now, out);
        text_flush(out, stdout);
        saved_cases_warn(&display->now);
        if (!is_last && display->now.seeds->unloaded.count)
            warning_print("the status will be 2: %s", display->now.seeds->unloaded.items[0]);
    }
    if (!display->has_checked_build && (is_last || own_runs(&display->now) > 1)) {
        display->has_checked_build = true;
        text_flush(out, stdout);
        warnings_print_on_build(&display->now);
    }
}

void display_update(struct display *display, struct snapshot now)
{
    display->now = now;
    /* After Ctrl-C the terminal has echoed it, and the summary is about to come. */
    if (own_seconds(&now) == display->shown_at || signals_interrupted())
        return;
    display->shown_at = own_seconds(&now);
    measure_rate(display);
    struct text out = {0};
    replace_panel(display, false, &out);
    add_new_findings(display, &out);
    if (display->terminal.is_live)
        draw_panel(display, &out);
    else if (display->shown_at >= display->line_due && !display->is_brief)
        add_plain_line(display, &out);
    text_flush(&out, stdout);
}

static void print_summary(const struct display *display)
{
    const struct snapshot now = display->now;
    struct text out = {0};
    terminal_put(&display->terminal, &out, STYLE_BOLD, "%s after %s",
                 now.stopped_by == STOP_ERROR ? "Stopped by an error"
                 : signals_interrupted()      ? "Interrupted"
                                              : "Done",
                 units_duration(own_seconds(&now)).text);
    if (now.before.runs > 0)
        text_printf(&out, ", and %s in all", units_duration(now.stats.seconds).text);
    if (now.stopped_by == STOP_RISK)
        text_printf(&out, ": the risk fell below %g", now.settings->stop.until_risk);
    if (now.stopped_by == STOP_PLATEAU)
        text_printf(&out, ": no new branch for %s",
                    units_duration(now.settings->stop.until_plateau).text);
    text_puts(&out, "\n");
    add_figures(display, own_runs(&now) / own_seconds(&now), &out);
    add_history(display, &out);
    label_lines_format(&now, &out);
    if (now.settings->diff && now.stopped_by != STOP_ERROR)
        change_lines_format(&display->terminal, now.settings->diff, now.changed_lines, &out);
    add_findings(display, &out);
    terminal_put(&display->terminal, &out, STYLE_PLAIN, "\nResults are in %s\n", now.settings->out);
    if (signals_interrupted())
        text_puts(&out, "The same command again resumes the campaign.\n");
    text_flush(&out, stdout);
}

void display_finish(struct display *display, struct snapshot now)
{
    display->now = now;
    struct text out = {0};
    replace_panel(display, true, &out);
    text_flush(&out, stdout);
    if (!display->is_brief)
        print_summary(display);
    strings_free(&display->told);
}
