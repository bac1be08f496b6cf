/* What a campaign shows on standard output: on a terminal a panel that is redrawn in place, and
 * elsewhere a plain line now and then. Both tell of each new finding, and end with a summary. */
#ifndef BEDIV_CLI_DISPLAY_H
#define BEDIV_CLI_DISPLAY_H

#include "base/terminal.h"
#include "campaign/snapshot.h"

struct display {
    struct snapshot now;
    struct terminal terminal;
    bool is_brief;
    size_t lines_drawn, regressions_told;
    struct strings told; /* the IDs of findings */
    bool has_checked_build, has_told_of_seeds;
    double shown_at, line_due; /* in seconds from the session's start */
    double rate, rate_seconds; /* runs a second, as measured at that time */
    double rate_runs;
};

/* One that is brief prints only findings and warnings, as a project shows the rest. */
struct display display_start(struct snapshot now, bool is_brief);
void display_update(struct display *display, struct snapshot now);
void display_finish(struct display *display, struct snapshot now);

/* The time to the next plain line, after so many seconds. */
double display_line_period(double seconds);

#endif
