/* The census of the union of several campaigns' traces, from their saved censuses.
 *
 * A file does not say which branches each trace hit, so c(b) is an estimate. It starts from the
 * highest count that any one campaign has, and adds what the united sketch has beyond that
 * campaign's own. So it is exact for a branch on which the others add nothing. */
#ifndef BEDIV_POOLING_H
#define BEDIV_POOLING_H

#include "diversity/archive.h"

struct pooling {
    struct shared shared;
    struct branches branches;
    struct census census;
    struct tally tally;
    struct evidence *of_all, *of_valid; /* for each column */
    bool has_all_traces;
};

/* It must stay where it is from here on. */
void pooling_init(struct pooling *pooling);
void pooling_free(struct pooling *pooling);

/* The error is the end of a sentence about the file. */
bool pooling_add(struct pooling *pooling, struct view file, uint64_t build, struct error *error);

/* Puts the counts into the census. */
void pooling_finish(struct pooling *pooling);

#endif
