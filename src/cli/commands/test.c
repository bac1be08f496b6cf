/* The command `test`: a short campaign that keeps only its failures. */
#include "base/units.h"
#include "campaign/campaign.h"
#include "cli/commands/commands.h"
#include "cli/warnings.h"
#include "executor/signals.h"

#include <inttypes.h>

static void print_result(const struct campaign *campaign, const char *label)
{
    const struct stats *stats = &campaign->stats;
    struct text text = {0};
    text_printf(&text, "%-5s %s: ", label, campaign->settings->property->name);
    if (campaign->findings.count && !stats->runs)
        text_puts(&text, "a saved case fails");
    else
        text_printf(&text, "%s run%s, %s valid", units_count(stats->runs).text,
                    stats->runs == 1 ? "" : "s", units_count(stats->valid).text);
    if (campaign->seeds.count && stats->runs)
        text_printf(&text, ", after %zu saved", campaign->seeds.count);
    if (campaign->kept.fixed)
        text_printf(&text, ", %zu kept failure%s fixed", campaign->kept.fixed,
                    campaign->kept.fixed == 1 ? "" : "s");
    text_printf(&text, ", %s, seed %" PRIu64 "\n", units_duration(stats->seconds).text,
                campaign->settings->seed);
    for (size_t i = 0; i < campaign->findings.count; i++)
        text_printf(&text, "\n%s\n", campaign->findings.items[i].report.data);
    text_flush(&text, stdout);
}

enum status command_test(const struct settings *settings, struct junit *junit)
{
    static const char *const labels[] = {"ok", "FAIL", "ERROR"};
    struct campaign campaign;
    enum status status = STATUS_ERROR;
    if (campaign_open(&campaign, settings)) {
        while (campaign_step(&campaign))
            continue;
        status = campaign_finish(&campaign);
        if (status == STATUS_PASSED && signals_interrupted()) {
            error_set(&campaign.error, "the test was interrupted");
            status = STATUS_ERROR;
        }
        print_result(&campaign, labels[status]);
        if (status == STATUS_PASSED) {
            warnings_print_on_build(&campaign);
            warnings_print(&campaign);
        }
    }
    if (status == STATUS_ERROR)
        error_print(&campaign.error);
    junit_add(junit, &campaign, status);
    campaign_close(&campaign);
    return status;
}
