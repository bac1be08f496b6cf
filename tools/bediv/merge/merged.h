/* Several campaigns as one, in memory. */
#ifndef BEDIV_TOOL_MERGE_MERGED_H
#define BEDIV_TOOL_MERGE_MERGED_H

#include "campaign/result.h"
#include "diversity/merge.h"
#include "merge/inputs.h"

struct whole {
    struct parts parts;
    size_t counted; /* of the parts */
    struct counts_merge merge;
    struct stats stats;       /* but for `corpus` */
    struct findings findings; /* each has the folder that tells the most */
    struct text census;       /* as a file */
};

/* The arguments are as for parts_load. The whole must stay where it is; free it whatever the
 * result. */
bool whole_make(struct whole *whole, const struct strings *folders, const char *target,
                struct error *error);
void whole_free(struct whole *whole);

void whole_format_stats(const struct whole *whole, struct text *out);

/* As if it had been loaded from `folder`. It borrows from the whole. */
bool whole_to_result(const struct whole *whole, const char *folder, struct result *result,
                     struct error *error);

#endif
