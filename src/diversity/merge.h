/* The census of the union of several campaigns' traces, from their saved censuses.
 *
 * A file does not say which branches each trace hit, so c(b) is an estimate. It starts from the
 * highest count that any one campaign has, and adds what the united sketch has beyond that
 * campaign's own. So it is exact for a branch on which the others add nothing. */
#ifndef BEDIV_DIVERSITY_MERGE_H
#define BEDIV_DIVERSITY_MERGE_H

#include "diversity/counts_file.h"

struct counts_merge {
    struct shared shared;
    struct branches branches;
    struct trace_counts counts;
    struct tally tally;
    struct evidence *of_all, *of_valid; /* for each column */
    bool has_all_traces;
};

/* It must stay where it is from here on. */
void counts_merge_init(struct counts_merge *merge);
void counts_merge_free(struct counts_merge *merge);

/* The error is the end of a sentence about the file. */
bool counts_merge_add(struct counts_merge *merge, struct view file, uint64_t build,
                      struct error *error);

/* Puts the counts into the census. */
void counts_merge_finish(struct counts_merge *merge);

#endif
