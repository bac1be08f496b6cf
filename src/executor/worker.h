/* A worker: a forked process that runs cases, and the supervisor's hold on it. All user code runs
 * in one. It is started again after each failure, as the subject's state is then suspect.
 *
 * A worker that has survived a failure *parks*. It counts as ended, and the next start wakes it. */
#ifndef BEDIV_EXECUTOR_WORKER_H
#define BEDIV_EXECUTOR_WORKER_H

#include "case/case.h"
#include "executor/crash_handler.h"
#include "executor/leaks.h"
#include "executor/settings.h"

#include <semaphore.h>
#include <sys/types.h>

enum phase { PHASE_SETUP, PHASE_ENGINE, PHASE_CASE, PHASE_DONE };

/* The shared part. */
struct slot {
    _Atomic enum phase phase;
    _Atomic uint64_t case_number; /* goes up as each case starts and as it ends, from 0 */
    _Atomic bool is_parked;
    struct runtime_pauses pauses;
    struct stack_request stack_request;
    struct crash_info crash;
};

enum limit { LIMIT_NONE, LIMIT_TIME, LIMIT_MEMORY, LIMIT_CUT, LIMIT_STOPPED };

/* Workers that run at one time. While the supervisor waits for any, it reads the output of all. */
struct poll_set {
    struct worker *workers[MAX_JOBS + 1];
    size_t count;
};

struct worker {
    const struct settings *settings;
    struct slot *slot;
    sem_t *waking; /* shared too */
    bd_case c;
    enum reporting reporting;
    uint64_t *reported;
    struct leaks leaks;
    const struct poll_set *poll_set; /* optional */

    pid_t pid; /* 0 while none is running */
    pid_t parked;
    int output_fd;
    struct text output; /* the end of what it has printed */
    int status;         /* as from waitpid, once it has ended */
    enum limit limit;   /* why it was ended, if the supervisor did that */

    /* As of the watchdog's last look. */
    double looked_at;
    uint64_t case_seen, memory_seen, warm_ups_seen;
    double case_seconds, excused_seconds;
    double setup_seconds; /* with a runtime's warm-up: what a new worker would have to do again */
};

/* `capacity` is the largest budget that a case will have. */
void worker_init(struct worker *worker, struct shared *shared, const struct settings *settings,
                 size_t capacity);
void worker_free(struct worker *worker);

/* Forks a process that runs the setups and then `job`, or has a parked one run its job again. Call
 * it inside signals_take_over. */
bool worker_start(struct worker *worker, void (*job)(void *), void *argument, struct error *error);

/* Waits up to `seconds` for its output or its end, and returns whether it has ended. The watchdog
 * does the same and applies the limits. */
bool worker_wait(struct worker *worker, double seconds);

/* The two halves of that. */
void worker_wait_for_any(const struct poll_set *poll_set, double seconds);
bool worker_has_ended(struct worker *worker);

void worker_join(struct worker *worker, struct poll_set *poll_set);

/* Ends a running or parked worker, with no blame on its case. */
void worker_stop(struct worker *worker);

/* The processor time of the running process so far. */
double worker_cpu_seconds(const struct worker *worker);

/* In the worker: runs one case. After a failure or misuse it does not return. */
enum verdict worker_run_case(struct worker *worker, struct source *source);

#endif
