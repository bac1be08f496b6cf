/* How a worker ends after its job. It runs the exit handlers that it has registered itself, and
 * checks for leaks once more.
 *
 * Some leaks show only after the destructors of static objects, and the handlers that the program
 * had before the fork. Those belong to the supervisor too, so a worker runs them only for the sake
 * of that check, and where they can remove, overwrite and signal nothing. */
#ifndef BEDIV_EXECUTOR_WORKER_EXIT_H
#define BEDIV_EXECUTOR_WORKER_EXIT_H

#include "executor/worker.h"

_Noreturn void worker_exit(struct worker_context *context);

#endif
