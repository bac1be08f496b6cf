/* The results of a test as JUnit XML, which CI systems show. */
#ifndef BEDIV_CLI_COMMANDS_JUNIT_H
#define BEDIV_CLI_COMMANDS_JUNIT_H

#include "campaign/campaign.h"

/* The zero value has no results. */
struct junit {
    struct text cases;
    size_t counts[STATUS_ERROR + 1]; /* by status */
};

void junit_add(struct junit *junit, const struct campaign *campaign, enum status status);

/* Writes the file, and frees the results. With no path it only frees them. */
bool junit_finish(struct junit *junit, const char *path, struct error *error);

#endif
