/* The executor of a native harness. A worker is a fork of the supervisor, and runs case after case
 * in its own process. Its parts are here for other executors to build on. */
#ifndef BEDIV_EXECUTOR_FORKED_H
#define BEDIV_EXECUTOR_FORKED_H

#include "executor/worker.h"

extern const struct executor_type executor_forked;

/* Forks, installs the crash handler in the child, and calls `body` there, which must not return. */
bool forked_spawn(struct worker *worker, void (*body)(struct worker_context *context),
                  struct error *error);
void forked_stop(struct worker *worker);

/* In the worker, after its setup. */
_Noreturn void forked_run_job(struct worker_context *context);

/* Runs a case, and returns false if the worker must end because of it. */
bool forked_try_case(struct worker_context *context, struct source *source, enum verdict *verdict);

#endif
