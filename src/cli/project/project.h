/* A *project* is the campaigns of several properties under one budget. Each has a supervisor of its
 * own, so nothing that befalls one can stop the others. They take turns (turns.h), and the one
 * whose turn it is has all the jobs. */
#ifndef BEDIV_CLI_PROJECT_PROJECT_H
#define BEDIV_CLI_PROJECT_PROJECT_H

#include "cli/options.h"
#include "cli/project/member.h"

struct project {
    const struct options *options;        /* as they have been parsed and loaded */
    int (*runner)(int argc, char **argv); /* optional: runs a member's command in a fork */

    struct member *members;
    size_t count;
};

/* `start` is as in a member, and `place` is optional. The pointer lasts until the next. */
struct member *project_add(struct project *project, const struct strings *start,
                           const char *property, const char *place);

/* Runs the campaigns, prints the results and any error, frees the members, and returns the status.
 */
enum status project_run(struct project *project);

#endif
