/* The command `test`: a short campaign that keeps only its failures. */
#include "base/units.h"
#include "campaign/campaign.h"
#include "cli/commands/commands.h"
#include "cli/label_lines.h"
#include "cli/saved_cases.h"
#include "cli/warnings.h"
#include "executor/signals.h"

#include <inttypes.h>

static void print_result(const struct snapshot *snapshot, const char *label)
{
    const struct stats *stats = &snapshot->stats;
    struct text text = {0};
    text_printf(&text, "%-5s %s: ", label, snapshot->settings->exec.property->name);
    if (snapshot->findings->count && stats->runs == 0)
        text_puts(&text, "a saved case fails");
    else
        text_printf(&text, "%s run%s, %s valid", stats_show(stats->runs).text,
                    stats->runs == 1 ? "" : "s", stats_show(stats->valid).text);
    if (snapshot->seeds_begun && (stats->runs > 0 || !snapshot->findings->count))
        text_printf(&text, ", after %zu saved", snapshot->seeds_begun);
    if (snapshot->corpus_skipped && !snapshot->findings->count)
        text_printf(&text, " (%s more of the corpus are past the budget)",
                    units_count(snapshot->corpus_skipped).text);
    if (snapshot->regressions->fixed)
        text_printf(&text, ", %zu kept failure%s fixed", snapshot->regressions->fixed,
                    snapshot->regressions->fixed == 1 ? "" : "s");
    text_printf(&text, ", %s, seed %" PRIu64 "\n", units_duration(stats->seconds).text,
                snapshot->settings->search.seed);
    for (size_t i = 0; i < snapshot->regressions->checked; i++) {
        const struct regression *kept = &snapshot->regressions->items[i];
        if (kept->outcome != REGRESSION_STALE &&
            (kept->outcome != REGRESSION_FIXED || kept->fit != FIT_SAME || kept->is_rejected))
            saved_cases_format_regression(kept, &text);
    }
    saved_cases_format_seeds(snapshot, &text);
    label_lines_format(snapshot, &text);
    saved_cases_format_failed(snapshot, &text);
    for (size_t i = 0; i < snapshot->findings->count; i++) {
        const struct finding *finding = &snapshot->findings->items[i];
        if (strings_have(&snapshot->settings->known, finding->failure.id)) {
            text_printf(&text, "%s is listed by --known: ", finding->failure.id);
            outcome_format_cause(&(struct terminal){0}, &finding->failure, &text);
        } else {
            text_printf(&text, "\n%s\n", finding->report.data);
        }
    }
    text_flush(&text, stdout);
}

void command_test(const struct settings *settings, struct outcomes *outcomes)
{
    static const char *const labels[] = {"ok", "FAIL", "ERROR"};
    struct error error;
    struct snapshot end = {settings};
    enum status status = STATUS_ERROR;
    struct campaign *campaign = campaign_open(settings, &error);
    if (campaign) {
        while (campaign_step(campaign))
            continue;
        status = campaign_finish(campaign, &error);
        end = campaign_snapshot(campaign);
        if (status == STATUS_PASSED && signals_interrupted()) {
            error_set(&error, "the test was interrupted");
            status = STATUS_ERROR;
        }
        print_result(&end, labels[status]);
        saved_cases_warn(&end);
        saved_cases_print_unjudged(&end);
    }
    if (status == STATUS_PASSED) {
        warnings_print_on_build(&end);
        warnings_print(&end);
    }
    if (status == STATUS_ERROR)
        error_print(&error);
    outcomes_add_snapshot(outcomes, &end, status, &error);
    if (campaign)
        campaign_close(campaign);
}
