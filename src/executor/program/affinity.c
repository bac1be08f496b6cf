#include "executor/program/affinity.h"

#include "base/base.h"
#include "base/clock.h"

#include <sched.h>

#define SECONDS_PINNED 0.25

static cpu_set_t allowed;
static bool is_pinned;

void affinity_pin(int processor)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)processor, &one);
    if (is_pinned || sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        is_pinned |= CPU_COUNT(&allowed) > 1 && sched_setaffinity(0, sizeof one, &one) == 0;
}

void affinity_unpin(void)
{
    if (is_pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
}

int affinity_follow(void)
{
    static double pinned_until;
    if (pinned_until > 0) {
        if (clock_seconds() > pinned_until) {
            affinity_unpin();
            pinned_until = 0;
        }
        return -1;
    }
    int processor = sched_getcpu();
    if (processor >= 0)
        affinity_pin(processor);
    pinned_until = clock_seconds() + SECONDS_PINNED;
    return processor;
}
