/* A worker is a process that runs cases for the supervisor. All user code runs in one, except under
 * `replay`. It is started again after each failure, as the subject's state is then suspect. Its
 * executor (executor.h) says how it starts, runs a case and ends; the functions here are the way to
 * call that. */
#ifndef BEDIV_EXECUTOR_WORKER_H
#define BEDIV_EXECUTOR_WORKER_H

#include "coverage/event_log.h"
#include "executor/crash_handler.h"
#include "executor/executor.h"
#include "executor/leaks.h"
#include "executor/subprocess.h"
#include "executor/usage.h"

#include <semaphore.h>

enum phase {
    PHASE_SETUP,
    PHASE_ENGINE,
    PHASE_CASE,
    PHASE_EXIT,      /* after its job, in the exit handlers that it has registered itself */
    PHASE_LATE_EXIT, /* in those that the program had before */
    PHASE_DONE
};

/* Tells the watchdog of time that a virtual machine takes for itself, and is no case's fault. */
struct runtime_pauses {
    _Atomic uint64_t warm_ups; /* goes up with each class that is loaded or method compiled */
    _Atomic unsigned active;   /* above 0 while it collects garbage or initialises a class */
};

/* What a worker tells the supervisor, in shared memory. */
struct slot {
    _Atomic enum phase phase;
    _Atomic uint64_t case_number; /* goes up as each case starts and as it ends, from 0 */
    struct stack_request stack_request;
    struct crash_info crash;
    _Atomic uint64_t inherited_memory; /* what the program held before; 0 until that is known */

    _Atomic uint64_t unsampled_case; /* one that a request for its stack would end */
    bool has_spoilt_input;           /* a whole program that failed has changed its input's file */

    /* For runtime.c. */
    struct runtime_pauses pauses;
    _Atomic bool is_parked;
    sem_t wake_up;
};

/* What the worker's own process uses. The supervisor fills it in, and may read the shared parts. */
struct worker_context {
    const struct exec_settings *settings;
    struct slot *slot;
    bd_case c;
    enum reporting reporting;
    uint64_t *reported;       /* shared: see struct crash_watch */
    uint64_t *runaways;       /* shared: how many there have been, by a hash of their sites */
    double *subject_seconds;  /* shared: the processor time of a subject outside the worker */
    uint64_t *cost_of_case;   /* optional: the executor may put that of each case there */
    struct event_log *events; /* shared; it serves unless the executor has set up another */
    void *executor_state;
    struct leaks leaks;
    long peak_checked_at; /* a reading of the coarse clock */
    void (*job)(void *argument);
    void *argument;
};

enum limit { LIMIT_NONE, LIMIT_TIME, LIMIT_MEMORY, LIMIT_CUT, LIMIT_STOPPED };

/* What watchdog.c knows of a worker, as of its last look. */
struct watchdog {
    enum limit limit; /* why the worker was ended, if the supervisor did that */
    double looked_at;
    pid_t process_seen;
    uint64_t case_seen, memory_seen, warm_ups_seen;
    struct memory_mark {
        double seconds, bytes;
    } marks[2]; /* the memory at two earlier moments of the case, the older first */
    uint64_t excess_seen;
    bool is_lasting; /* its memory was past the limit for as long as its stack was sampled */
    bool is_growing; /* near its limit on memory */
    bool is_drawing; /* past its budget */
    struct activity activity;
    double case_seconds; /* the lesser of the next two, as several threads may run at once */
    double active_seconds, watched_seconds;
    double excused_seconds;
    double setup_seconds; /* with a runtime's warm-up: what a new worker would have to do again */
};

enum { RUNAWAY_SITES = 256 };

struct worker {
    struct worker_context context;
    struct subprocess process;
    struct watchdog watchdog;
    uint64_t supervisor_memory; /* at the first start, or when freed memory was last released */
};

/* ---- In the supervisor ---- */

/* A budget that starts at `choices`, and grows as far as the settings allow. */
struct budget worker_budget(const struct exec_settings *settings, size_t choices);

/* `choices` is the largest budget that a case will start with. */
void worker_init(struct worker *worker, struct shared *shared, const struct exec_settings *settings,
                 size_t choices);
void worker_free(struct worker *worker);

/* Has a worker run the setups and then `job`. Call it inside signals_take_over. */
bool worker_start(struct worker *worker, void (*job)(void *), void *argument, struct error *error);

bool worker_has_ended(struct worker *worker);

/* Waits up to `seconds` for its output or its end, and returns whether it has ended. watchdog_wait
 * does the same and applies the limits. */
bool worker_wait(struct worker *worker, double seconds);

enum exit_reason worker_exit_reason(const struct worker *worker, struct error *error);

/* The status with which a worker exited after its whole job, or 0. Exit handlers may set it. */
int worker_exit_status(const struct worker *worker);

/* Ends the supervisor's process. The exit handlers do not run here if a worker has had them. */
_Noreturn void worker_end_program(int status);

/* Ends the worker, with no blame on its case. */
void worker_stop(struct worker *worker);

/* The process that runs the subject now, or else the worker's own. */
pid_t worker_subject_process(const struct worker *worker);

/* The case that it is running, or that it ended in. */
static inline const struct record *worker_record(const struct worker *worker)
{
    return &worker->context.c.record;
}

/* ---- In the worker ---- */

/* After a failure or misuse it does not return. */
static inline enum verdict worker_run_case(struct worker_context *context, struct source *source)
{
    return context->settings->executor->run_case(context, source);
}

#endif
