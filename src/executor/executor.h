/* An executor is one way to run cases. It starts a worker, runs a case in it, says how the worker
 * ended, and stops it. Nothing above this folder asks which executor it has.
 *
 *     supervisor:  prepare;  start;  has_ended, until it has;  exit_reason;  start again or stop
 *     worker:      set_up;  the job, which calls run_case once for each case
 *
 * There are three kinds. forked.c forks the harness, if need be before its constructors have run
 * (early_start.h). runtime.c hosts a virtual machine in such a fork. The tool's program/executor.c
 * has such a fork drive the fork server of a whole program (program/protocol.h). To add a kind:
 *
 *     1. Fill in an executor_type, taking from forked.h or runtime.h whatever stays the same.
 *     2. Choose it. A harness gets executor_forked in cli/entry.c and cli/libfuzzer/. A program of
 *        its own passes its kind to entry_main, and links the CMake target bediv_parts, as
 *        libbediv.a renames the internal names. jvm/ is an example.
 *
 * All rely on fork to give the worker its job and the shared memory (shm/mapping.h). */
#ifndef BEDIV_EXECUTOR_EXECUTOR_H
#define BEDIV_EXECUTOR_EXECUTOR_H

#include "base/flags.h"
#include "case/case.h"
#include "executor/settings.h"

#include <sys/types.h>

struct worker;
struct worker_context;

enum exit_reason {
    EXIT_REASON_DONE,      /* the job is complete */
    EXIT_REASON_FAILURE,   /* the subject failed on the case in the record */
    EXIT_REASON_STOPPED,   /* the worker was asked to stop */
    EXIT_REASON_INVALID,   /* it died while it left an invalid case, which is no finding */
    EXIT_REASON_IN_ENGINE, /* it died between cases, so no case is to blame */
    EXIT_REASON_ERROR,     /* misuse of the API, or a failure in a setup: the error says which */
};

struct executor_type {
    /* Both optional, for an executor whose subject is chosen on the command line. The flags have no
     * parsers. `prepare` runs once, before any worker: it checks `settings->subject`, rewrites it
     * so that it holds in any folder, and calls target_adopt. `files` are the command's seeds, or
     * else its operands. */
    const struct flag *flags;
    bool (*prepare)(struct exec_settings *settings, const struct strings *files,
                    struct error *error);

    /* All optional, for a subject that runs in another process than the worker. `init` adds to a
     * new worker's context. `subject_process` gives the process of the running case, or 0.
     * `sanitizers` is as sanitizers_present for the subject. */
    void (*init)(struct worker_context *context, struct shared *shared);
    pid_t (*subject_process)(const struct worker *worker);
    unsigned (*sanitizers)(void);

    /* In the supervisor. `start` has a worker run the job in its context. `has_ended` never waits.
     * `stop` does, and does nothing if there is no worker. */
    bool (*start)(struct worker *worker, struct error *error);
    bool (*has_ended)(struct worker *worker);
    enum exit_reason (*exit_reason)(const struct worker *worker, struct error *error);
    void (*stop)(struct worker *worker);

    /* Readies this process to run cases, unless that has been done. The command `replay` has no
     * worker, and passes NULL. */
    void (*set_up)(const struct exec_settings *settings, struct worker_context *context);

    /* In the worker. After a failure or misuse it does not return, and the worker has ended. */
    enum verdict (*run_case)(struct worker_context *context, struct source *source);

    uint64_t cost_of_case; /* what each takes besides the subject's code, in hits of branches */
    bool takes_command;    /* what follows -- on the command line is the subject */
    bool is_slow_to_start; /* a new worker takes seconds, which a campaign then does not wait for */
    bool is_managed; /* the subject is no native code: a thread samples its stack, and it has no
                        leaks */
};

#endif
