/* The command `findings`. */
#include "cli/results/outcome.h"
#include "commands.h"
#include "project/properties.h"
#include "store/workdir.h"
#include "triage/known.h"

static void add_date(const struct terminal *terminal, const char *label, struct label date,
                     struct text *out)
{
    if (*date.text)
        terminal_put(terminal, out, STYLE_PLAIN, "%s %s", label, units_minute(date).text);
}

static void add_finding(const struct terminal *terminal, const struct finding *finding,
                        struct text *out)
{
    const struct finding_history *history = &finding->history;
    terminal_put(terminal, out,
                 history->state == FINDING_FIXED                  ? STYLE_GREEN
                 : finding->is_listed && finding_is_open(finding) ? STYLE_BOLD
                                                                  : STYLE_RED,
                 "  %-6s %s", finding_state_name(history->state), finding->failure.id);
    add_date(terminal, "  first seen", history->first_seen, out);
    add_date(terminal, ", last", history->last_seen, out);
    text_printf(out, ", %s time%s", units_count(history->count).text,
                history->count == 1 ? "" : "s");
    add_date(terminal, "; fixed", history->fixed, out);
    text_puts(out, finding->reproducible ? "" : "; not reproduced");
    text_puts(out, finding->is_listed ? "; listed by --known\n         " : "\n         ");
    outcome_format_cause(terminal, &finding->failure, out);
}

static void add_heading(const struct terminal *terminal, const char *folder,
                        const struct builds *builds, struct text *out)
{
    terminal_put(terminal, out, STYLE_BOLD, "%s", folder);
    if (builds->count)
        text_printf(out, ": %s run%s in %s; %s branches", stats_show(builds->total.runs).text,
                    builds->total.runs == 1 ? "" : "s", units_duration(builds->total.seconds).text,
                    stats_show(builds->items[builds->count - 1].covered).text);
    if (builds->count > 1)
        text_printf(out, ", and %s in the build before",
                    stats_show(builds->items[builds->count - 2].covered).text);
    text_puts(out, "\n");
}

static void add_counts(const size_t *counts, struct text *out)
{
    size_t total = 0;
    for (enum finding_state state = 0; state < FINDING_STATE_COUNT; state++) {
        if (counts[state])
            text_printf(out, "%s%zu %s", total ? ", " : "\nFindings: ", counts[state],
                        finding_state_name(state));
        total += counts[state];
    }
    text_puts(out, total ? ". Times are in UTC.\n" : "\nNo findings.\n");
}

bool tool_findings(const struct call *call, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = {0};
    CLEANUP(strings_free) struct strings known = {0};
    CLEANUP(text_free) struct text out = {0};
    struct terminal terminal = terminal_find(0);
    size_t counts[FINDING_STATE_COUNT] = {0};
    if (!known_load(&known, &call->known_files, error) ||
        !properties_list_folders(call->operands.count ? call->operands.items[0]
                                                      : WORKDIR_DEFAULT_PARENT,
                                 &folders, error))
        return false;
    for (size_t i = 0; i < folders.count; i++) {
        CLEANUP(findings_free) struct findings findings = {0};
        CLEANUP(builds_free) struct builds builds = {0};
        if (!properties_load_findings(folders.items[i], &findings, error) ||
            !properties_load_builds(folders.items[i], &builds, error))
            return false;
        history_mark_listed(&findings, &known);
        add_heading(&terminal, folders.items[i], &builds, &out);
        for (size_t j = 0; j < findings.count; j++) {
            add_finding(&terminal, &findings.items[j], &out);
            counts[findings.items[j].history.state]++;
        }
    }
    add_counts(counts, &out);
    text_flush(&out, stdout);
    return true;
}
