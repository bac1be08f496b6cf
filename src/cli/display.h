/* What a campaign shows on standard output: on a terminal a panel that is redrawn in place, and
 * elsewhere a plain line now and then. Both tell of each new finding, and end with a summary. */
#ifndef BEDIV_CLI_DISPLAY_H
#define BEDIV_CLI_DISPLAY_H

#include "base/terminal.h"
#include "campaign/campaign.h"

struct display {
    const struct campaign *campaign;
    struct terminal terminal;
    size_t lines_drawn, kept_told;
    struct strings told; /* the IDs of findings */
    bool has_checked_build;
    double shown_at, line_due; /* in seconds from this start */
    double rate, rate_seconds; /* runs a second, as measured at that time */
    uint64_t rate_runs;
};

struct display display_start(const struct campaign *campaign);
void display_update(struct display *display);
void display_finish(struct display *display);

#endif
