#include "cli/results/outcome.h"

#include "cli/saved_cases.h"
#include "coverage/symbols.h"

struct outcome *outcomes_add(struct outcomes *outcomes, const char *harness, const char *property,
                             const char *place)
{
    APPEND(outcomes->items, outcomes->count,
           (struct outcome){text_format("%s", harness), text_format("%s", property),
                            text_format("%s", place ? place : "")});
    return &outcomes->items[outcomes->count - 1];
}

const char *outcomes_name_harness(const struct outcomes *outcomes, const char *harness)
{
    const char *name = file_name(harness);
    for (size_t i = 0; i < outcomes->count; i++) {
        const char *other = outcomes->items[i].harness;
        while (name > harness + 1 && strcmp(other, harness) != 0 && file_ends_in(other, name))
            for (name--; name > harness && name[-1] != '/';)
                name--;
    }
    return name;
}

void outcome_copy_findings(struct findings *copies, const struct findings *findings,
                           const struct findings *histories)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        const struct finding *entry = findings_get(histories, finding->failure.id);
        struct finding *copy = findings_append(copies, finding->failure.id, NULL);
        finding_set_cause(copy, text_view(&finding->failure.cause),
                          view_of(finding->failure.place));
        copy->folder = text_format("%s", finding->folder);
        copy->count = finding->count;
        copy->reproducible = finding->reproducible;
        copy->history = entry ? entry->history : copy->history;
        copy->is_listed = entry && entry->is_listed;
        AUTO_FREE char *path = text_format("%s/" FINDING_REPORT, finding->folder);
        text_append(&copy->report, finding->report.data, finding->report.size);
        if (!copy->report.size)
            file_read(path, REPORT_MAX_FILE, &copy->report, &(struct error){0});
    }
}

void outcomes_add_snapshot(struct outcomes *outcomes, const struct snapshot *snapshot,
                           enum status status, const struct error *error)
{
    AUTO_FREE char *program = symbols_program_path();
    const bd_impl_property *property = snapshot->settings->exec.property;
    struct outcome *outcome = outcomes_add(outcomes, program, property->name, property->place);
    outcome->status = status;
    outcome->seconds = snapshot->stats.seconds - snapshot->before.seconds;
    outcome->runs = snapshot->stats.runs - snapshot->before.runs;
    outcome->seed = snapshot->settings->search.seed;
    if (status == STATUS_ERROR)
        text_puts(&outcome->error, error->message);
    if (!snapshot->findings)
        return;
    outcome_copy_findings(&outcome->findings, snapshot->findings, snapshot->histories);
    saved_cases_format_failed(snapshot, &outcome->failed_cases);
    for (size_t i = 0; i < snapshot->unjudged->count; i++)
        text_printf(&outcome->causes, "%s\n", snapshot->unjudged->items[i]);
}

void outcomes_free(struct outcomes *outcomes)
{
    for (size_t i = 0; i < outcomes->count; i++) {
        struct outcome *outcome = &outcomes->items[i];
        free(outcome->harness);
        free(outcome->property);
        free(outcome->place);
        findings_free(&outcome->findings);
        text_free(&outcome->failed_cases);
        text_free(&outcome->error);
        text_free(&outcome->causes);
    }
    free(outcomes->items);
    text_free(&outcomes->warnings);
}

void outcome_format_cause(const struct terminal *terminal, const struct failure *failure,
                          struct text *out)
{
    enum { SHOWN = 200 };
    size_t size = strcspn(failure->cause.data, "\n");
    terminal_put(terminal, out, STYLE_PLAIN, "%.*s%s%s%s\n", (int)MIN(size, SHOWN),
                 failure->cause.data, size > SHOWN ? "..." : "", *failure->place ? ", at " : "",
                 failure->place);
}

void outcome_format_finding(const struct terminal *terminal, const struct finding *finding,
                            const char *property, struct text *out)
{
    const struct finding_history *history = &finding->history;
    terminal_put(terminal, out, finding->is_listed ? STYLE_BOLD : STYLE_RED, "\n%s",
                 finding->failure.id);
    if (property)
        terminal_put(terminal, out, STYLE_PLAIN, " in %s", property);
    text_printf(out, ", seen %s time%s%s; ", units_count(finding->count).text,
                finding->count == 1 ? "" : "s",
                finding->reproducible ? "" : ", but not reproduced in a fresh process");
    if (history->state == FINDING_NEW)
        text_puts(out, "new");
    else
        terminal_put(terminal, out, STYLE_PLAIN, "%s %.10s",
                     history->state == FINDING_BACK ? "back after a fix, first seen"
                                                    : "known since",
                     history->first_seen.text);
    text_puts(out, finding->is_listed ? ", and listed by --known\n  " : "\n  ");
    outcome_format_cause(terminal, &finding->failure, out);
    terminal_put(terminal, out, STYLE_PLAIN, "  %s/" FINDING_REPORT "\n", finding->folder);
}
