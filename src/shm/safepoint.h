/* Stops the workers where they hold nothing of a log, so that the supervisor can compact it. They
 * wait in place, and so keep the subject's setup and a virtual machine's compiled code.
 *
 * Each side sets its own flag before it reads the other's. A worker that dies needs no clearing up,
 * as the supervisor asks only about those that run. */
#ifndef BEDIV_SHM_SAFEPOINT_H
#define BEDIV_SHM_SAFEPOINT_H

#include "shm/mapping.h"

#include <stdatomic.h>

/* Each process has its own copy. */
struct safepoint {
    struct safepoint_flags {
        _Atomic bool is_waiting[MAX_JOBS];
        /* Each run reads it, so it is not first: the starts of all mappings share one cache set. */
        _Atomic bool is_requested;
    } * flags;
    _Atomic bool *own_flag; /* NULL unless this process has joined */
};

/* The one for all the logs in some mappings. The first call makes it, and must come before a fork.
 */
struct safepoint *safepoint_of(struct shared *shared);

static inline void safepoint_request(const struct safepoint *self)
{
    self->flags->is_requested = true;
}

static inline bool safepoint_is_requested(const struct safepoint *self)
{
    return self->flags->is_requested;
}

/* ---- In a worker ---- */

/* Call it before any use of a log. */
void safepoint_join(struct safepoint *self, size_t worker);

/* Waits for as long as there is a request. Any record may then have moved, or be gone. */
void safepoint_wait(const struct safepoint *self);

static inline void safepoint_poll(const struct safepoint *self)
{
    if (UNLIKELY(safepoint_is_requested(self)))
        safepoint_wait(self);
}

/* ---- In the supervisor ---- */

bool safepoint_holds(const struct safepoint *self, size_t worker);
void safepoint_release(const struct safepoint *self);

#endif
