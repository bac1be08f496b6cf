/* A subject that is not native code, and the machine that each worker starts to run it: a JVM, say.
 * Such a worker is dear to replace, so it survives the failures that its runtime has caught. */
#ifndef BEDIV_EXECUTOR_RUNTIME_H
#define BEDIV_EXECUTOR_RUNTIME_H

#include "base/error.h"
#include "base/flags.h"
#include "base/view.h"
#include "bediv.h"

/* Shared. It tells the watchdog of time that is the runtime's own, and no case's fault. */
struct runtime_pauses {
    _Atomic uint64_t warm_ups; /* goes up with each class that is loaded or method compiled */
    _Atomic unsigned active;   /* above 0 while it collects garbage or initialises a class */
};

struct runtime {
    const char *setup_name;   /* for messages, as in "the JVM's start" */
    const struct flag *flags; /* those that choose the subject; they have no parsers */

    /* In the supervisor: checks the subject, adds its counters, and returns its property's name or
     * NULL. It rewrites `subject`, those flags as NAME=VALUE, so that they hold in any folder. */
    const char *(*prepare)(struct strings *subject, uint64_t memory, struct error *error);

    /* Once in each process that runs cases. `reprieve` is NULL if that is no worker. */
    void (*start)(bool is_measured, struct runtime_pauses *pauses);

    /* Returns whether the input is valid. After a failure it calls crash_record and leaves the
     * case.
     */
    bool (*run)(bd_case *c, struct view input);
};

#endif
