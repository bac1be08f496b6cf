/* Chooses whose turn is next.
 *
 * Each property first gets a short one. After that a turn goes to the one that is expected to find
 * the most new branches in it: its residual risk (diversity/risk.h) times its speed. The risk never
 * falls below one in the runs so far, so even a property that finds nothing comes up again. A tenth
 * of the budget goes to whichever has had the least, in case the estimates are wrong. */
#ifndef BEDIV_CLI_PROJECT_SCHEDULE_H
#define BEDIV_CLI_PROJECT_SCHEDULE_H

#include "cli/project/member.h"

/* A budget of runs with no time is dealt out in runs, so that a seed repeats the whole project. */
struct schedule {
    double time;   /* infinite for no limit */
    uint64_t runs; /* UINT64_MAX for no limit */
    double spent_in_rotation;
};

struct turn {
    struct member *member; /* NULL if none can have one now */
    double seconds;        /* of search */
    uint64_t runs;         /* it ends once the member has made so many in all */
};

bool schedule_is_spent(const struct schedule *schedule, const struct member *members, size_t count,
                       double seconds);

/* `seconds` have passed. Once the budget is spent, there are only first turns. */
struct turn schedule_next(struct schedule *schedule, struct member *members, size_t count,
                          double seconds);

/* The paused member that is expected to find the least, or NULL. */
struct member *schedule_least_promising(const struct schedule *schedule, struct member *members,
                                        size_t count);

#endif
