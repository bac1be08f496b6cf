/* The command `fuzz` on one property: a campaign, with its display. */
#include "campaign/campaign.h"

#include "cli/commands/commands.h"
#include "cli/display.h"
#include "cli/project/turns.h"
#include "cli/saved_cases.h"
#include "cli/warnings.h"

static enum status run(struct campaign *campaign, int socket, struct error *error)
{
    struct turns turns = socket ? turns_start(socket, campaign) : (struct turns){0};
    struct display display = display_start(campaign_snapshot(campaign), socket);
    while (socket ? turns_step(&turns, campaign) : campaign_step(campaign))
        display_update(&display, campaign_snapshot(campaign));
    enum status status = campaign_finish(campaign, error);
    if (socket)
        turns_finish(&turns, campaign);
    display_finish(&display, campaign_snapshot(campaign));
    warnings_print(&display.now);
    saved_cases_print_unjudged(&display.now);

    /* An earlier error is the one to tell of. */
    return campaign_write_branches(campaign, status == STATUS_ERROR ? &(struct error){0} : error)
               ? status
               : STATUS_ERROR;
}

void command_fuzz(const struct settings *settings, int socket, struct outcomes *outcomes)
{
    struct error error;
    struct campaign *campaign = campaign_open(settings, &error);
    enum status status = campaign ? run(campaign, socket, &error) : STATUS_ERROR;
    struct snapshot end = campaign ? campaign_snapshot(campaign) : (struct snapshot){settings};
    outcomes_add_snapshot(outcomes, &end, status, &error);
    if (campaign)
        campaign_close(campaign);
    if (status == STATUS_ERROR)
        error_print(&error);
}
