/* What a project shows, as cli/display.h does for one campaign: a table that is redrawn in place or
 * a plain line now and then, the lines that its members print, and a closing table. */
#ifndef BEDIV_CLI_PROJECT_PROJECT_DISPLAY_H
#define BEDIV_CLI_PROJECT_PROJECT_DISPLAY_H

#include "cli/project/member.h"
#include "cli/results/outcome.h"

struct project_display {
    struct member *members;
    size_t count;
    const struct settings *settings;
    struct text *warnings; /* it gets those of the members */
    struct terminal terminal;
    size_t lines_drawn;
    double panel_due, line_due; /* in seconds from the start */
};

struct project_display project_display_start(struct member *members, size_t count,
                                             const struct settings *settings,
                                             struct text *warnings);
void project_display_update(struct project_display *display, double seconds);

/* There is an outcome for each member. */
void project_display_finish(struct project_display *display, double seconds,
                            const struct outcomes *outcomes, const char *folder);

#endif
