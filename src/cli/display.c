#include "cli/display.h"

#include "base/units.h"
#include "campaign/host.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* In seconds. Plain lines thin out as the campaign goes on. */
#define RATE_PERIOD 1.0
#define SHORTEST_LINE_PERIOD 2.0
#define LONGEST_LINE_PERIOD 300.0

enum { BAR_WIDTH = 28, PANEL_LINES = 10 };

enum style { PLAIN = 0, BOLD = 1, DIM = 2, RED = 31, GREEN = 32 };

PRINTF(4, 5)
static void put(const struct display *display, struct text *out, enum style style,
                const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    bool styled = display->coloured && style != PLAIN;
    if (styled)
        text_printf(out, "\033[%dm", style);
    text_show(out, text.data, text.size);
    text_puts(out, styled ? "\033[0m" : "");
    text_free(&text);
}

static double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static struct figure rounded(double number)
{
    return units_count((uint64_t)(number + 0.5));
}

/* ---- The panel ---- */

static void add_bar(const struct display *display, double done, struct text *out)
{
    size_t filled = (size_t)(MIN(done, 1) * BAR_WIDTH);
    for (size_t i = 0; i < BAR_WIDTH; i++)
        put(display, out, i < filled ? GREEN : DIM, "%s",
            display->unicode ? (i < filled ? "━" : "─") : (i < filled ? "#" : "-"));
}

static void add_progress(const struct display *display, struct text *out)
{
    const struct settings *settings = display->campaign->settings;
    const struct stats *stats = &display->campaign->stats;
    double left = settings->time - stats->seconds;
    if (settings->runs != UINT64_MAX && display->rate > 0)
        left = MIN(left, (double)(settings->runs - stats->runs) / display->rate);
    put(display, out, DIM, "  time       ");
    text_printf(out, "%-12s ", units_duration(stats->seconds).text);
    if (isinf(left)) {
        put(display, out, DIM, "Ctrl-C ends the campaign\n");
        return;
    }
    double done = MAX(stats->seconds / settings->time, percent(stats->runs, settings->runs) / 100);
    add_bar(display, done, out);
    text_printf(out, " %3.0f%%, %s left\n", 100 * MIN(done, 1), units_duration(MAX(left, 0)).text);
}

static void add_row(const struct display *display, struct text *out, const char *label,
                    uint64_t count)
{
    put(display, out, DIM, "  %-11s", label);
    put(display, out, BOLD, "%-12s ", units_count(count).text);
}

static void add_hill_numbers(const struct display *display, struct text *out, const char *label,
                             const double *b)
{
    put(display, out, DIM, "  %-11s", label);
    for (int q = 0; q < 3; q++) {
        text_printf(out, "B(%d) ", q);
        put(display, out, BOLD, "%-7s ", rounded(b[q]).text);
    }
}

static void add_mutations(const struct display *display, struct text *out)
{
    static const char *const names[LINEAGE_COUNT] = {"fresh", "structural", "value", "mixed"};
    const struct stats *stats = &display->campaign->stats;
    put(display, out, DIM, "  mutations  ");
    const char *separator = "";
    for (size_t i = 0; i < LINEAGE_COUNT; i++) {
        const struct yield *yield = &stats->lineages[i];
        if (percent(yield->runs, stats->runs) < 0.5)
            continue;
        text_printf(out, "%s%.0f%% %s", separator, percent(yield->runs, stats->runs), names[i]);
        put(display, out, DIM, " (%.0f%% diverse)", percent(yield->new_valid_traces, yield->runs));
        separator = ", ";
    }
    text_puts(out, "\n");
}

static void add_figures(const struct display *display, double rate, struct text *out)
{
    const struct stats *stats = &display->campaign->stats;
    add_row(display, out, "runs", stats->runs);
    text_printf(out, "%s a second, %.1f%% valid\n", rounded(rate).text,
                percent(stats->valid, stats->runs));
    add_row(display, out, "diverse", stats->unique_valid_traces);
    text_printf(out, "valid inputs with a trace of their own, %.1f%% of runs\n",
                percent(stats->unique_valid_traces, stats->runs));
    add_hill_numbers(display, out, "all runs", stats->b);
    put(display, out, DIM, "of %s branches\n", units_count(stats->branches_total).text);
    add_hill_numbers(display, out, "valid runs", stats->valid_b);
    put(display, out, DIM, "stability %.0f%%\n", floor(100 * stats->stability));
    add_mutations(display, out);
    add_row(display, out, "corpus", stats->corpus);
    text_puts(out, stats->corpus == 1 ? "case\n" : "cases\n");
    size_t failures = display->campaign->findings.count;
    put(display, out, DIM, "  failures   ");
    put(display, out, failures ? RED : GREEN, "%zu\n", failures);
}

/* Lines are cut at the terminal's edge rather than wrapped, so their number is known. */
static void draw_panel(struct display *display, struct text *out)
{
    text_puts(out, "\033[?7l");
    size_t start = out->size;
    add_progress(display, out);
    add_figures(display, display->rate, out);
    for (size_t i = start; i < out->size; i++)
        display->lines_drawn += out->data[i] == '\n';
    text_puts(out, "\033[?7h");
}

static void erase_panel(struct display *display, struct text *out)
{
    if (display->lines_drawn)
        text_printf(out, "\r\033[%zuA\033[J", display->lines_drawn);
    display->lines_drawn = 0;
}

/* ---- Lines that stay ---- */

static void add_plain_line(struct display *display, struct text *out)
{
    const struct stats *stats = &display->campaign->stats;
    text_printf(out,
                "[%s] runs %" PRIu64 " (%.0f/s), valid %.1f%%, diverse valid %" PRIu64
                ", B(0) %.0f, B(1) %.1f, B(2) %.1f, corpus %" PRIu64 ", failures %" PRIu64 "\n",
                units_duration(stats->seconds).text, stats->runs, display->rate,
                percent(stats->valid, stats->runs), stats->unique_valid_traces, stats->b[0],
                stats->b[1], stats->b[2], stats->corpus, stats->failures);
    double period = MAX(SHORTEST_LINE_PERIOD, stats->seconds / 4);
    display->line_due = stats->seconds + MIN(period, LONGEST_LINE_PERIOD);
}

static void add_cause(const struct display *display, const struct failure *failure,
                      struct text *out)
{
    enum { SHOWN = 200 };
    size_t size = strcspn(failure->cause.data, "\n");
    put(display, out, PLAIN, "%.*s%s%s%s\n", (int)MIN(size, SHOWN), failure->cause.data,
        size > SHOWN ? "..." : "", *failure->place ? ", at " : "", failure->place);
}

static void add_new_findings(struct display *display, struct text *out)
{
    const struct findings *findings = &display->campaign->findings;
    for (; display->findings_told < findings->count; display->findings_told++) {
        const struct finding *finding = &findings->items[display->findings_told];
        text_printf(out, "[%s] ", units_duration(finding->first_seconds).text);
        put(display, out, RED, "%s: ", finding->failure.id);
        add_cause(display, &finding->failure, out);
    }
}

static void add_findings(const struct display *display, struct text *out)
{
    const struct findings *findings = &display->campaign->findings;
    for (const struct finding *each = findings->items; each < findings->items + findings->count;
         each++) {
        put(display, out, RED, "\n%s", each->failure.id);
        text_printf(out, ", seen %s time%s%s\n  ", units_count(each->count).text,
                    each->count == 1 ? "" : "s",
                    each->reproducible ? "" : ", but not reproduced in a fresh process");
        add_cause(display, &each->failure, out);
        put(display, out, PLAIN, "  %s/report.txt\n", each->folder);
    }
}

/* ---- The display ---- */

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool has_room_for_panel(void)
{
    const char *terminal = getenv("TERM");
    struct winsize size = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 &&
           (size.ws_row == 0 || size.ws_row >= PANEL_LINES) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_utf8(void)
{
    const char *locale = getenv(is_set("LC_ALL")     ? "LC_ALL"
                                : is_set("LC_CTYPE") ? "LC_CTYPE"
                                                     : "LANG");
    return locale && (strcasestr(locale, "utf-8") || strcasestr(locale, "utf8"));
}

struct display display_start(const struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct display display = {.campaign = campaign,
                              .live = has_room_for_panel(),
                              .unicode = wants_utf8(),
                              .line_due = SHORTEST_LINE_PERIOD};
    display.coloured = display.live && !is_set("NO_COLOR");
    struct text out = {0};
    put(&display, &out, BOLD, "Fuzzing %s", settings->property->name);
    text_printf(&out, " with %s, seed %" PRIu64 "\n", settings->strategy->name, settings->seed);
    if (campaign->seeds.count)
        text_printf(&out, "Starting from %s saved cases\n",
                    units_count(campaign->seeds.count).text);
    text_flush(&out, stdout);
    return display;
}

static void measure_rate(struct display *display)
{
    const struct stats *stats = &display->campaign->stats;
    double period = stats->seconds - display->rate_seconds;
    if (period >= RATE_PERIOD || (!display->rate_runs && period > 0))
        display->rate = (double)(stats->runs - display->rate_runs) / period;
    if (period >= RATE_PERIOD) {
        display->rate_seconds = stats->seconds;
        display->rate_runs = stats->runs;
    }
}

void display_update(struct display *display)
{
    const struct campaign *campaign = display->campaign;
    /* After Ctrl-C the terminal has echoed it, and the summary is about to come. */
    if (campaign->stats.seconds == display->shown_at || host_interrupted())
        return;
    display->shown_at = campaign->stats.seconds;
    measure_rate(display);
    struct text out = {0};
    erase_panel(display, &out);
    add_new_findings(display, &out);
    if (display->live)
        draw_panel(display, &out);
    else if (campaign->stats.seconds >= display->line_due)
        add_plain_line(display, &out);
    text_flush(&out, stdout);
}

void display_finish(struct display *display)
{
    const struct campaign *campaign = display->campaign;
    const struct stats *stats = &campaign->stats;
    struct text out = {0};
    erase_panel(display, &out);
    put(display, &out, BOLD, "%s after %s\n",
        campaign->broken     ? "Stopped by an error"
        : host_interrupted() ? "Interrupted"
                             : "Done",
        units_duration(stats->seconds).text);
    add_figures(display, (double)stats->runs / stats->seconds, &out);
    add_findings(display, &out);
    put(display, &out, PLAIN, "\nResults are in %s\n", campaign->settings->out);
    if (host_interrupted())
        text_puts(&out, "The same command carries on from this corpus.\n");
    text_flush(&out, stdout);
}
