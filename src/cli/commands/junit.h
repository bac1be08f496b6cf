/* The results of a test as JUnit XML, which CI systems show. */
#ifndef BEDIV_CLI_COMMANDS_JUNIT_H
#define BEDIV_CLI_COMMANDS_JUNIT_H

#include "campaign/snapshot.h"

/* The zero value has no results. */
struct junit {
    struct text cases, warnings;
    size_t counts[STATUS_ERROR + 1]; /* by status */
};

/* The error is read only with STATUS_ERROR. */
void junit_add(struct junit *junit, const struct snapshot *snapshot, enum status status,
               const struct error *error);

/* Writes the file, and frees the results. With no path it only frees them. */
bool junit_finish(struct junit *junit, const char *path, struct error *error);

#endif
