#include "shm/safepoint.h"

#include <signal.h>
#include <unistd.h>

enum { MICROSECONDS_BETWEEN_LOOKS = 500 };

struct safepoint *safepoint_of(struct shared *shared)
{
    if (!shared->safepoint) {
        shared->safepoint = private_alloc(shared, sizeof *shared->safepoint);
        shared->safepoint->flags = shared_alloc(shared, sizeof *shared->safepoint->flags);
    }
    return shared->safepoint;
}

/* The last worker of this job may have died while it waited. */
void safepoint_join(struct safepoint *self, size_t worker)
{
    self->own_flag = &self->flags->is_waiting[worker];
    *self->own_flag = false;
    safepoint_wait(self);
}

/* The supervisor may take this worker as waiting for the next request too, until its flag is down.
 * So it looks once more after that. SIGCHLD is what ends the supervisor's sleep. */
void safepoint_wait(const struct safepoint *self)
{
    while (safepoint_is_requested(self)) {
        *self->own_flag = true;
        kill(getppid(), SIGCHLD);
        while (safepoint_is_requested(self))
            usleep(MICROSECONDS_BETWEEN_LOOKS);
        *self->own_flag = false;
    }
}

bool safepoint_holds(const struct safepoint *self, size_t worker)
{
    return self->flags->is_waiting[worker];
}

void safepoint_release(const struct safepoint *self)
{
    self->flags->is_requested = false;
}
