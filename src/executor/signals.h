/* The supervisor runs inside the user's program, the *host*. For the time of a command it takes
 * over some signals and sets the C locale, and then it puts both back. */
#ifndef BEDIV_EXECUTOR_SIGNALS_H
#define BEDIV_EXECUTOR_SIGNALS_H

#include "base/base.h"

#include <poll.h>
#include <signal.h>

void signals_take_over(void);

/* Before that: has it take SIGUSR1 and SIGUSR2 for requests to stop, unless the host uses them. */
void signals_take_requests(void);

/* After it: gives one signal its default action. */
void signals_leave(int number);

/* Puts everything back. */
void signals_restore(void);

/* The same in a new worker, but all signals stay blocked until it sets the host's mask. */
void signals_restore_in_worker(void);
const sigset_t *signals_host_mask(void);

/* The signal that has asked bediv to stop since signals_take_over, or 0. */
int signals_interrupted(void);

/* Sleeps until a descriptor has its event, a child ends, a signal comes, or the time is up. */
void signals_wait(struct pollfd *descriptors, size_t count, double seconds);

/* Waits for a child that does the command's work, passes a request to stop on to it, and returns
 * its status as waitpid gives it. */
int signals_wait_for_child(pid_t child);

/* Ends this process by the signal that has ended such a child, if one has. */
void signals_end_like_child(int status);

#endif
