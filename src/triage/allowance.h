/* Keeps the work on hangs and out-of-memory failures, the *slow* ones, from using up a campaign. It
 * takes seconds to judge whether a slow case fails, and more to shrink it, and an interpreter has
 * no end of them. So once the campaign has such a finding, each of those two jobs gets a share of
 * its time. What has to wait is *postponed*. */
#ifndef BEDIV_TRIAGE_ALLOWANCE_H
#define BEDIV_TRIAGE_ALLOWANCE_H

#include "base/base.h"

/* The zero value allows everything. All times are in seconds. */
struct allowance {
    /* Set by the owner. */
    bool is_limited;
    double campaign_seconds;

    bool has_slow_finding; /* in this session */
    double judging, shrinking;
};

#define ALLOWANCE_SHARE 0.1
#define ALLOWANCE_FIRST_TIMEOUTS 3

static inline bool allowance_may_judge(const struct allowance *self, double timeout)
{
    return !self->is_limited || !self->has_slow_finding ||
           self->judging <
               MAX(ALLOWANCE_SHARE * self->campaign_seconds, ALLOWANCE_FIRST_TIMEOUTS * timeout);
}

/* The first is shrunk at once. */
static inline bool allowance_may_shrink(const struct allowance *self, double shrink_time)
{
    return !self->is_limited || self->shrinking == 0 ||
           self->shrinking + shrink_time < ALLOWANCE_SHARE * self->campaign_seconds;
}

#endif
