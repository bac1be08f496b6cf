#include "cli/project/project_display.h"

#include "base/json.h"
#include "cli/change_lines.h"
#include "cli/display.h"
#include "executor/signals.h"
#include "store/details_file.h"
#include "triage/history.h"

#include <inttypes.h>
#include <math.h>

#define PANEL_PERIOD 0.2 /* in seconds */
#define MESSAGE_PREFIX "bediv: "

enum { PANEL_ROWS = 12, PANEL_LINES = PANEL_ROWS + 4, WIDEST_NAME = 48 };

static struct standing sum_of(const struct project_display *display)
{
    struct standing sum = {0};
    for (size_t i = 0; i < display->count; i++) {
        const struct standing *each = &display->members[i].standing;
        sum.seconds += each->seconds;
        sum.runs += each->runs;
        sum.covered += each->covered;
        sum.findings += each->findings;
    }
    return sum;
}

/* ---- The table ---- */

static int width_of_names(const struct project_display *display)
{
    size_t width = strlen("property");
    for (size_t i = 0; i < display->count; i++)
        width = MAX(width, strlen(member_name(&display->members[i])));
    return (int)MIN(width, WIDEST_NAME);
}

static void add_heading(const struct project_display *display, const char *last, struct text *out)
{
    terminal_put(&display->terminal, out, STYLE_DIM, "  %-*s %11s %5s %13s %9s %12s  %s\n",
                 width_of_names(display), "property", "time", "share", "runs", "branches", "risk",
                 last);
}

static void begin_row(const struct project_display *display, const struct member *member,
                      struct text *out)
{
    const struct standing *now = &member->standing;
    terminal_put(&display->terminal, out,
                 member->state == MEMBER_RUNNING ? STYLE_BOLD : STYLE_PLAIN, "  %-*s",
                 width_of_names(display), member_name(member));
    if (member->has_reported)
        text_printf(out, " %11s %4.0f%% %13s %9s %12s  ", units_duration(now->seconds).text,
                    100 * now->seconds / fmax(sum_of(display).seconds, 1e-9),
                    stats_show(now->runs).text, stats_show(now->covered).text,
                    now->runs > 0 ? units_chance(now->risk).text : "-");
    else
        text_printf(out, " %11s %5s %13s %9s %12s  ", "-", "-", "-", "-", "-");
}

static double prominence(const struct member *member)
{
    return member->state == MEMBER_RUNNING ? INFINITY
           : member->standing.findings > 0 ? 1e9 + member->standing.seconds
                                           : member->standing.seconds;
}

static bool has_row(const struct project_display *display, size_t index)
{
    size_t above = 0;
    double own = prominence(&display->members[index]);
    for (size_t i = 0; i < display->count && above < PANEL_ROWS; i++)
        above += prominence(&display->members[i]) > own ||
                 (prominence(&display->members[i]) == own && i < index);
    return above < PANEL_ROWS;
}

static void add_progress(const struct project_display *display, double seconds, struct text *out)
{
    const struct settings *settings = display->settings;
    double done = fmax(seconds / settings->stop.time,
                       sum_of(display).runs / fmax((double)settings->search.runs, 1));
    text_printf(out, "  %-12s ", units_duration(seconds).text);
    if (isinf(settings->stop.time) && settings->search.runs == UINT64_MAX) {
        terminal_put(&display->terminal, out, STYLE_DIM, "Ctrl-C ends the campaigns\n");
        return;
    }
    terminal_put_bar(&display->terminal, done, out);
    text_printf(out, " %3.0f%%", 100 * fmin(done, 1));
    if (isfinite(settings->stop.time))
        text_printf(out, ", %s left", units_duration(fmax(settings->stop.time - seconds, 0)).text);
    text_puts(out, "\n");
}

static void draw_panel(struct project_display *display, double seconds, struct text *out)
{
    struct text panel = {0};
    add_progress(display, seconds, &panel);
    add_heading(display, "failures", &panel);
    for (size_t i = 0; i < display->count; i++) {
        const struct member *member = &display->members[i];
        if (!has_row(display, i))
            continue;
        begin_row(display, member, &panel);
        if (member->state == MEMBER_ENDED && member->status == STATUS_ERROR)
            terminal_put(&display->terminal, &panel, STYLE_RED, "error\n");
        else
            terminal_put(&display->terminal, &panel,
                         member->standing.findings > 0 ? STYLE_RED : STYLE_GREEN, "%.0f\n",
                         member->standing.findings);
    }
    if (display->count > PANEL_ROWS)
        terminal_put(&display->terminal, &panel, STYLE_DIM, "  and %zu more\n",
                     display->count - PANEL_ROWS);
    display->lines_drawn = terminal_draw_panel(&panel, out);
}

/* ---- Lines that stay ---- */

static void pass_on(struct project_display *display, const struct member *member, const char *line)
{
    static const char *const labels[] = {"error: ", "warning: ", "note: "};
    for (size_t i = 0; i < LENGTH(labels); i++) {
        AUTO_FREE char *prefix = text_format(MESSAGE_PREFIX "%s", labels[i]);
        if (!view_starts_with(view_of(line), prefix))
            continue;
        line = member_skip_name(member, line + strlen(prefix));
        text_print(stderr, "%s%s: %s\n", prefix, member_name(member), line);
        if (*labels[i] == 'w')
            text_printf(display->warnings, "%s: %s\n", member_name(member), line);
        return;
    }
    text_print(stdout, "%s: %s\n", member_name(member), line);
}

static void erase_panel(struct project_display *display)
{
    struct text out = {0};
    terminal_erase_panel(&display->lines_drawn, &out);
    text_flush(&out, stdout);
}

struct project_display project_display_start(struct member *members, size_t count,
                                             const struct settings *settings, struct text *warnings)
{
    struct project_display display = {members,
                                      count,
                                      settings,
                                      warnings,
                                      terminal_find((unsigned)MIN(count + 4, PANEL_LINES)),
                                      .line_due = display_line_period(0)};
    struct text out = {0};
    terminal_put(&display.terminal, &out, STYLE_BOLD, "Fuzzing %zu propert%s", count,
                 count == 1 ? "y" : "ies");
    text_printf(&out, " with %s, seed %" PRIu64, settings->search.strategy->name,
                settings->search.seed);
    if (settings->search.jobs > 1)
        text_printf(&out, ", in %zu jobs", settings->search.jobs);
    text_puts(&out, "\n");
    text_flush(&out, stdout);
    return display;
}

void project_display_update(struct project_display *display, double seconds)
{
    for (struct member *member = display->members; member < display->members + display->count;
         member++) {
        for (char *line; (line = member_take_line(member)); free(line)) {
            erase_panel(display);
            pass_on(display, member, line);
            display->panel_due = 0;
        }
    }
    struct text out = {0};
    if (display->terminal.is_live && seconds >= display->panel_due && !signals_interrupted()) {
        terminal_erase_panel(&display->lines_drawn, &out);
        draw_panel(display, seconds, &out);
        display->panel_due = seconds + PANEL_PERIOD;
    } else if (!display->terminal.is_live && seconds >= display->line_due) {
        struct standing sum = sum_of(display);
        text_printf(&out, "[%s] runs %.0f, branches %.0f, failures %.0f\n",
                    units_duration(seconds).text, sum.runs, sum.covered, sum.findings);
        display->line_due = seconds + display_line_period(seconds);
    }
    text_flush(&out, stdout);
}

/* ---- The end ---- */

static void add_result(const struct project_display *display, const struct outcome *outcome,
                       struct text *out)
{
    static const char *const labels[] = {"ok", "FAIL", "ERROR"};
    size_t counts[FINDING_STATE_COUNT] = {0};
    for (size_t i = 0; i < outcome->findings.count; i++)
        counts[outcome->findings.items[i].history.state]++;
    terminal_put(&display->terminal, out,
                 outcome->is_skipped ? STYLE_DIM
                 : outcome->status   ? STYLE_RED
                                     : STYLE_GREEN,
                 "%s", outcome->is_skipped ? "not run" : labels[outcome->status]);
    for (enum finding_state state = 0; state < FINDING_STATE_COUNT; state++)
        if (counts[state])
            text_printf(out, ", %zu %s", counts[state], finding_state_name(state));
    text_puts(out, "\n");
}

static void add_changes(const struct project_display *display, struct text *out)
{
    CLEANUP(tested_lines_free) struct tested_lines sum = {0};
    for (size_t i = 0; i < display->count; i++) {
        const struct member *member = &display->members[i];
        CLEANUP(text_free) struct text text = {0};
        if (member->has_reported)
            tested_lines_parse(
                &sum, json_member(details_file_read(member->results, 0, &text), "changes"));
    }
    tested_lines_settle(&sum, JOIN_PROPERTIES);
    change_lines_format(&display->terminal, display->settings->diff, &sum, out);
}

void project_display_finish(struct project_display *display, double seconds,
                            const struct outcomes *outcomes, const char *folder)
{
    const struct terminal *terminal = &display->terminal;
    struct text out = {0};
    terminal_erase_panel(&display->lines_drawn, &out);
    terminal_put(terminal, &out, STYLE_BOLD, "%s after %s\n",
                 signals_interrupted() ? "Interrupted" : "Done", units_duration(seconds).text);
    add_heading(display, "result", &out);
    for (size_t i = 0; i < display->count; i++) {
        begin_row(display, &display->members[i], &out);
        add_result(display, &outcomes->items[i], &out);
    }
    if (display->settings->diff)
        add_changes(display, &out);
    for (size_t i = 0; i < display->count; i++) {
        const struct outcome *outcome = &outcomes->items[i];
        const char *name = member_name(&display->members[i]);
        for (size_t j = 0; j < outcome->findings.count; j++)
            outcome_format_finding(terminal, &outcome->findings.items[j], name, &out);
        if (outcome->status == STATUS_ERROR) {
            terminal_put(terminal, &out, STYLE_RED, "\n%s had an error", name);
            terminal_put(terminal, &out, STYLE_PLAIN, "\n  %s\n", text_view(&outcome->error).data);
        }
    }
    terminal_put(terminal, &out, STYLE_PLAIN, "\nResults are in %s\n", folder);
    if (signals_interrupted())
        text_puts(&out, "The same command again resumes the campaigns.\n");
    text_flush(&out, stdout);
}
