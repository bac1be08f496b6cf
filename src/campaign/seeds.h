/* The saved cases that a worker runs before the search: a campaign's corpus, or in a test the cases
 * that the user has committed. */
#ifndef BEDIV_SEEDS_H
#define BEDIV_SEEDS_H

#include "campaign/settings.h"
#include "case/casefile.h"

struct seeds {
    struct casefile *cases;
    size_t count;
    size_t files;        /* those that did not load among them */
    size_t largest_cost; /* of a test's cases, which run whatever --max-choices says */
};

bool seeds_load(struct seeds *seeds, const struct settings *settings, struct error *error);
void seeds_free(struct seeds *seeds);

/* A file that does not load is named in a warning and left in place, and `file` is then zero. */
bool seeds_read_case(struct casefile *file, const char *path, const char *property);

#endif
