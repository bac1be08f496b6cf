/* What a worker can tell of its own end: the signal, the sanitizer or the call of exit, and the
 * stack. It is evidence only. A worker can end with no word, and the supervisor still has the case.
 *
 * The same handlers answer the watchdog's requests for the stack of a slow case. */
#ifndef BEDIV_EXECUTOR_CRASH_HANDLER_H
#define BEDIV_EXECUTOR_CRASH_HANDLER_H

#include "case/record.h"
#include "executor/backtrace.h"

#include <signal.h>

enum crash_cause {
    CRASH_NONE,
    CRASH_BY_SIGNAL,
    CRASH_BY_SANITIZER,
    CRASH_BY_LEAK,
    CRASH_BY_PEAK,       /* of memory, which the watchdog has not seen */
    CRASH_BY_ALLOCATION, /* one that is past the limit by itself */
    CRASH_BY_EXIT,
    CRASH_BY_SKIP,  /* a test framework's, which makes the case invalid */
    CRASH_BY_THROW, /* an exception that a virtual machine has caught */
    CRASH_BY_WATCHDOG,
    CRASH_BY_INTERRUPT, /* Ctrl-C or SIGTERM, which reach the worker too */
};

struct thrown {
    enum { THROWN_CRASH, THROWN_STACK_OVERFLOW, THROWN_OUT_OF_MEMORY } kind;
    bool is_survived; /* the worker may go on to other cases */
    uint64_t type;    /* a hash, which tells two crashes at one place apart */
    char cause[2048];
};

struct crash_info {
    _Atomic enum crash_cause how;
    int signal;
    uintptr_t address;  /* of a bad access */
    size_t size;        /* of that allocation */
    bool is_reported;   /* a sanitizer has been given the signal, to print its own report */
    bool is_about_line; /* a use of uninitialised memory, or a race: the callers do not matter */
    bool is_survived;   /* the worker may go on to other cases */
    bool stack_overflowed;
    bool generator_recursed; /* most of that stack was in use at a draw */
    bool after_failure;      /* the case had failed already */
    bool in_other_thread;
    uint64_t handled_in; /* the case in which the subject's own handler got that signal, or 0 */
    struct thrown thrown;
    struct backtrace frames;
    struct backtrace allocation; /* of the heap block beside a bad access, under AddressSanitizer */
};

/* With this signal the supervisor asks one case for a sample of its stack. */
#define STACK_REQUEST_SIGNAL SIGXCPU

struct stack_request {
    _Atomic uint64_t case_number; /* any other case ignores the signal */
    _Atomic bool is_final;        /* the worker ends after its answer */
    _Atomic unsigned answers;     /* the supervisor sets it to 0 to start afresh */
    struct backtrace frames;      /* what the samples have in common */
};

/* Which errors a sanitizer may report. A report takes a tenth of a second, and a worker that needs
 * only the stack can end before it. */
enum reporting { REPORT_ALL, REPORT_NEW, REPORT_NONE };

enum { REPORTS_REMEMBERED = 1024 };

/* Where the handlers read and write. All of it is in shared memory. */
struct crash_watch {
    struct crash_info *crash;
    struct stack_request *stack_request;
    const _Atomic uint64_t *case_number;
    const struct record_state *record;
    enum reporting reporting;
    uint64_t *reported; /* hashes of the stacks that have had a report, in any worker so far */
    pid_t supervisor;
    uint64_t unhandled_signals; /* a bit for each that is to be left as it is */
    bool reports_overflows; /* a sanitizer may print an overflowed stack, which it does not fold */
    bool serves_runs; /* this is a fork server: each of its children is watched, and may exit */
};

/* Before any constructor: notes which signal handlers are the sanitizers'. */
void crash_handler_note_sanitizers(void);

/* In a new worker: from now on its end is written down. A handler that the program has installed
 * still gets its signals first. */
void crash_handler_install(struct crash_watch watch);

/* In a whole program's run, these bracket a call that may install a handler. The first returns
 * whether the second is needed. */
bool crash_handler_step_aside(int number);
void crash_handler_step_in(int number);

/* Such a run has called exit. If its own handler has jumped back to work, it has not crashed. */
void crash_note_exit_of_run(void);

/* After a process has ended: if that was inside its own handler of a signal, the signal is why. */
void crash_settle_handled_signal(struct crash_info *crash, uint64_t case_number, bool may_be_cause);

/* Gives the cause, unless there is one already. Returns whether it did. */
bool crash_claim(enum crash_cause how);

/* In a sanitizer's hook: ends the worker for an allocation of that size. */
void crash_of_allocation(size_t size, const void *from);

/* Ends the worker, but not while another thread is still writing down its crash. */
_Noreturn void crash_end_worker(int status);

/* Gives the cause for a virtual machine, with the stack as backtrace_name takes it. `thrown` may be
 * NULL.
 */
void crash_record(enum crash_cause how, const struct thrown *thrown, const char *frames);

/* No signal handler can see a virtual machine's stack. So one of its threads spends its life in
 * this call, and answers each request with `sample`, which does for it what backtrace_sample does.
 */
_Noreturn void crash_serve_stack_requests(void (*sample)(struct backtrace *frames, bool is_first));

/* Outside a worker: sets the flag when a sanitizer reports an error, here or in a child, or a test
 * framework's assertion fails in a child. NULL ends that. */
void crash_flag_reports(_Atomic bool *flag);

/* Ends the worker through its exit handlers. `between`, unless it is NULL, is called after those
 * that the worker has registered, and before those that the program had. */
_Noreturn void crash_exit_normally(void (*between)(void));

/* Whether this process is a child that the subject forked from the worker. */
extern bool crash_is_in_child;

#endif
