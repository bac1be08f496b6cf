/* Warnings about a finished campaign whose figures should not be taken at face value. */
#ifndef BEDIV_CLI_WARNINGS_H
#define BEDIV_CLI_WARNINGS_H

#include "campaign/snapshot.h"

void warnings_print(const struct snapshot *snapshot);

/* What is known once the first case has run. */
void warnings_print_on_build(const struct snapshot *snapshot);

/* Of each store that filled. warnings_print includes these. */
void warnings_print_on_stores(const struct snapshot *snapshot);

#endif
