/* The line of the user's repository at which a CI service should show a finding. */
#ifndef BEDIV_CLI_RESULTS_LOCATION_H
#define BEDIV_CLI_RESULTS_LOCATION_H

#include "cli/results/outcome.h"

struct location {
    char *path; /* on the heap; relative to the root if it is inside that */
    unsigned line;
};

/* The repository's folder, or else the working folder, on the heap and with a slash at its end. */
char *location_find_root(void);

/* The finding's own place if that is in the repository, and else the first line of its report's
 * stacks that is. With no line at all, it is the harness. */
struct location location_of(const struct outcome *outcome, const struct finding *finding,
                            const char *root);

#endif
