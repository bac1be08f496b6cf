/* Merges the trace counts of several campaigns, from their files, into those of the union of their
 * traces.
 *
 * Adding the counts would count a shared trace twice, and a file does not say which branches each
 * trace hit. But sketches merge without loss: the maximum of each register gives the sketch of the
 * union. So c(b) is estimated as the highest count that any one campaign has, plus what the merged
 * sketch has beyond that campaign's own. It is exact for a branch on which the others add nothing,
 * and never exceeds the sum of the counts. */
#ifndef BEDIV_DIVERSITY_MERGE_H
#define BEDIV_DIVERSITY_MERGE_H

#include "diversity/counts_file.h"

struct counts_merge {
    struct shared shared;
    struct branches branches;
    struct trace_counts counts;
    struct tally tally;
    struct saved_coverage saved;
    struct species_sums *of_all, *of_valid; /* for each column */
    bool has_all_traces;
};

/* The struct points into itself, so it must not be moved afterwards. */
void counts_merge_init(struct counts_merge *merge);
void counts_merge_free(struct counts_merge *merge);

/* The error is the end of a sentence about the file. */
bool counts_merge_add(struct counts_merge *merge, struct view file, uint64_t build,
                      struct error *error);

/* Works out `counts`, after the last file has been added. */
void counts_merge_finish(struct counts_merge *merge);

#endif
