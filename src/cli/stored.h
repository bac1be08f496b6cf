/* For the commands that work on a campaign's folder. */
#ifndef BEDIV_CLI_STORED_H
#define BEDIV_CLI_STORED_H

#include "executor/settings.h"

/* Puts the folder's property into the settings, and warns if its build is another. */
bool stored_find_property(const char *folder, struct settings *settings, struct error *error);

/* Changes the number of cases that its stats.json gives. */
bool stored_set_corpus(const char *folder, size_t count, struct error *error);

#endif
