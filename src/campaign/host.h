/* The supervisor borrows its process from the host program: some signals and the locale. */
#ifndef BEDIV_HOST_H
#define BEDIV_HOST_H

#include "base/base.h"

#include <poll.h>
#include <signal.h>

void host_borrow(void);

/* Puts everything back. */
void host_restore(void);

/* The same in a new worker, but all signals stay blocked until it sets the mask that is returned.
 */
sigset_t host_restore_in_worker(void);

/* The signal that has asked bediv to stop since host_borrow, or 0. */
int host_interrupted(void);

/* Sleeps until a descriptor has its event, a child ends, a signal comes, or the time is up. */
void host_wait(struct pollfd *descriptors, size_t count, double seconds);

#endif
