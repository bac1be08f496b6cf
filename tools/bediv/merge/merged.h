/* Several campaigns as one, in memory. */
#ifndef BEDIV_TOOL_MERGE_MERGED_H
#define BEDIV_TOOL_MERGE_MERGED_H

#include "campaign/result.h"
#include "diversity/merge.h"
#include "merge/inputs.h"

struct merged {
    struct inputs inputs;
    size_t counted; /* of the inputs */
    struct counts_merge merge;
    struct text counts; /* as a file */

    /* It borrows from the inputs, and has no folder until the caller gives it one on the heap. Each
     * finding has the folder of the input that tells the most of it. */
    struct result result;
};

/* The arguments are as for inputs_load. It must stay where it is; free it whatever the result. */
bool merged_make(struct merged *merged, const struct strings *folders, const char *target,
                 struct error *error);
void merged_free(struct merged *merged);

#endif
