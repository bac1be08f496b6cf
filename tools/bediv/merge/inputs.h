/* The campaigns that go into a merge. */
#ifndef BEDIV_TOOL_MERGE_INPUTS_H
#define BEDIV_TOOL_MERGE_INPUTS_H

#include "store/stats.h"

struct part {
    char *folder;
    struct text file; /* stats.json */
    struct view json;
    struct stats stats;
    uint64_t build;
    uint64_t merged;    /* the campaigns that it is a merge of, or 0 */
    struct text starts; /* as a JSON array */
    bool is_target;     /* of the merge */
    bool is_stale;      /* an earlier merge of another build, whose figures no longer count */
    bool is_repeat;     /* others have all its starts, so they have all its counts */
};

struct start {
    uint64_t id;
    double seconds;
    struct view json;
    size_t part;
};

struct parts {
    struct part *items;
    size_t count;
    struct start *starts; /* each only once, at its latest */
    size_t start_count;
};

static inline bool parts_counts(const struct part *part)
{
    return !part->is_stale && !part->is_repeat;
}

/* Each folder stands for its own campaign, if it has one, and for the shards in it. `target` may be
 * NULL, and adds only its own. Free the parts whatever the result. */
bool parts_load(struct parts *parts, const struct strings *folders, const char *target,
                struct error *error);
void parts_free(struct parts *parts);

/* The first whose counts go into the merge. */
const struct part *parts_first(const struct parts *parts);

#endif
