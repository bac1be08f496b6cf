/* Where a search is to go. A *target* is a block of changed code, with the branches that show it to
 * have run and then those that lead to it. The aim is in shared memory, and only the supervisor
 * writes it: it may add targets at any time, as the subject loads its modules. */
#ifndef BEDIV_FEEDBACK_AIM_H
#define BEDIV_FEEDBACK_AIM_H

#include "coverage/seen.h"

enum {
    AIM_TARGETS = 4096,
    AIM_STEPS = 96,
    AIM_BRANCHES = UINT16_MAX,
    AIM_UNRELATED = 24, /* from this distance on, a branch is only in a neighbouring function */
    AIM_SITE_BITS = 1 << 24,
};

struct aim {
    _Atomic uint32_t target_count;
    uint32_t branch_count;
    struct aim_target {
        uint32_t count;
        struct aim_step {
            uint32_t branch, distance;
        } steps[AIM_STEPS]; /* the nearest first */
    } targets[AIM_TARGETS];
    uint16_t number_of[BRANCH_LIMIT];    /* from 1 for a branch that is any target's step, or 0 */
    bool is_on_target[AIM_BRANCHES + 1]; /* by those numbers */
    uint8_t near_sites[AIM_SITE_BITS / 8];
};

void aim_add_target(struct aim *aim, const struct aim_target *target);

/* The comparisons in a stretch of code are near a target. Sites of other objects may pass for them.
 */
void aim_add_sites(struct aim *aim, uint32_t first, uint32_t size);

static inline bool aim_has_site(const struct aim *aim, uint32_t site)
{
    return aim->near_sites[site % AIM_SITE_BITS / 8] >> site % 8 & 1;
}

/* 1 once the search has reached a target, less if it has only come near, and 0 if not even that. */
double aim_nearness(const struct aim *aim, const struct seen_coverage *seen);

#endif
