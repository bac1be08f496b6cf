/* The campaigns that go into a merge. A folder may be a copy of another, or an earlier merge that
 * holds some of the others already. Sessions have IDs, so each is still counted once. */
#ifndef BEDIV_TOOL_MERGE_INPUTS_H
#define BEDIV_TOOL_MERGE_INPUTS_H

#include "store/stats_file.h"

struct input {
    char *folder;
    struct stats_file file;
    bool is_target; /* of the merge */
    bool is_stale;  /* an earlier merge of another build, whose figures no longer count */
    bool is_repeat; /* others have all its sessions, so they have all its counts */
};

struct input_session {
    const struct session *session;
    size_t input;
};

struct inputs {
    struct input *items;
    size_t count;
    struct input_session *sessions; /* each only once, at its latest */
    size_t session_count;
};

static inline bool input_counts(const struct input *input)
{
    return !input->is_stale && !input->is_repeat;
}

/* Each folder stands for its own campaign, if it has one, and for the shards in it. `target` may be
 * NULL, and adds only its own. Free the inputs whatever the result. */
bool inputs_load(struct inputs *inputs, const struct strings *folders, const char *target,
                 struct error *error);
void inputs_free(struct inputs *inputs);

/* The first whose counts go into the merge. */
const struct input *inputs_first(const struct inputs *inputs);

#endif
