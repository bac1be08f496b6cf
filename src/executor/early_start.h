/* A fork has only the thread that called it. So if a program has other threads, a worker cannot be
 * a fork of it as it is, and must run the constructors and `main` for itself.
 *
 * For that the supervisor runs *early*: in a new process of the program, before any constructor,
 * and on a stack of its own. A worker is still its fork, and so has its job and the shared memory
 * as ever. It then returns to the loader, and comes back to its job when `main` calls bediv.
 * cli/relaunch.c starts that process. */
#ifndef BEDIV_EXECUTOR_EARLY_START_H
#define BEDIV_EXECUTOR_EARLY_START_H

#include "executor/worker.h"

/* Before any constructor: calls `supervise`, which must not return. This returns in each worker, in
 * `folder`. */
void early_start_supervise(void (*supervise)(void), const char *folder);

/* In that supervisor, first of all: tries a worker that comes back to bediv and exits. It may run
 * or sleep for `seconds`. The error says why no worker can start like that. */
bool early_start_try(double seconds, struct error *error);

/* Whether the program's exit handlers got on without the rest of its main, in that try. */
bool early_start_exits_cleanly(void);

/* Whether this process is that supervisor, or one of its workers. */
bool early_start_is_active(void);

/* In a new worker: leaves for the constructors. */
_Noreturn void early_start_leave(void (*job)(struct worker_context *context),
                                 struct worker_context *context);

/* In that worker, once it is back in bediv. */
_Noreturn void early_start_resume(void);

#endif
