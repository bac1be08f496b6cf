/* The executor of a subject that runs in a virtual machine, such as a JVM. Each worker is a fork
 * that starts a machine of its own. A whole program's fork server stands in the same place.
 *
 * A new machine is slow until it has compiled the subject again. So a worker survives a failure
 * that its machine has caught, and *parks*: it counts as ended, and the next start wakes it in
 * place of a fork. A job keeps its state in shared memory, and then begins again. Its private
 * memory is as the failure left it, so it must reset whatever it keeps there across a case. */
#ifndef BEDIV_EXECUTOR_RUNTIME_H
#define BEDIV_EXECUTOR_RUNTIME_H

#include "executor/worker.h"

/* The caller adds `flags`, `prepare`, and a `set_up` that starts the machine. After a failure, the
 * target calls crash_record and leaves the case. */
extern const struct executor_type executor_runtime;

#endif
