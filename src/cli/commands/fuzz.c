/* The command `fuzz`. */
#include "campaign/campaign.h"
#include "campaign/checkpoint.h"
#include "cli/commands/commands.h"
#include "cli/display.h"
#include "cli/warnings.h"

enum status command_fuzz(const struct settings *settings)
{
    struct campaign campaign;
    enum status status = STATUS_ERROR;
    if (campaign_open(&campaign, settings)) {
        struct display display = display_start(&campaign);
        while (campaign_step(&campaign))
            display_update(&display);
        status = campaign_finish(&campaign);
        display_finish(&display);
        warnings_print(&campaign);
        struct error error;
        if (!records_write_branches(&campaign, &error) && status != STATUS_ERROR) {
            campaign.error = error;
            status = STATUS_ERROR;
        }
    }
    if (status == STATUS_ERROR)
        error_print(&campaign.error);
    campaign_close(&campaign);
    return status;
}
