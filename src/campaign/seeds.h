/* The saved cases that run before the search. */
#ifndef BEDIV_SEEDS_H
#define BEDIV_SEEDS_H

#include "campaign/settings.h"
#include "case/casefile.h"

struct seeds {
    struct casefile *cases;
    size_t count;
    size_t regressions; /* the first ones: kept failures and the user's cases, which are only run */
    size_t largest_cost; /* among those; they run whatever --max-choices says */
    size_t corpus_files;
};

/* Loads the kept failures, and then a test's cases or a campaign's corpus. A file that does not
 * load is named in a warning and left in place. */
bool seeds_load(struct seeds *seeds, const struct settings *settings, struct error *error);
void seeds_free(struct seeds *seeds);

#endif
