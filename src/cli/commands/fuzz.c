/* The command `fuzz`: a campaign, with its display. */
#include "campaign/campaign.h"

#include "cli/commands/commands.h"
#include "cli/display.h"
#include "cli/saved_cases.h"
#include "cli/warnings.h"

enum status command_fuzz(const struct settings *settings)
{
    struct error error;
    struct campaign *campaign = campaign_open(settings, &error);
    if (!campaign)
        return error_print(&error);
    struct display display = display_start(campaign_snapshot(campaign));
    while (campaign_step(campaign))
        display_update(&display, campaign_snapshot(campaign));
    enum status status = campaign_finish(campaign, &error);
    display_finish(&display, campaign_snapshot(campaign));
    warnings_print(&display.now);
    saved_cases_print_unjudged(&display.now);

    /* An earlier error is the one to tell of. */
    if (!campaign_write_branches(campaign, status == STATUS_ERROR ? &(struct error){0} : &error))
        status = STATUS_ERROR;
    campaign_close(campaign);
    return status == STATUS_ERROR ? error_print(&error) : status;
}
