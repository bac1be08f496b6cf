/* What a worker can tell of its own end: the signal, the sanitizer or the call of exit, and the
 * stack. It is evidence only. A worker can end with no word, and the supervisor still has the case.
 */
#ifndef BEDIV_DEATH_H
#define BEDIV_DEATH_H

#include "campaign/frames.h"
#include "case/record.h"

#include <signal.h>

enum death_cause {
    DEATH_UNTOLD,
    DEATH_BY_SIGNAL,
    DEATH_BY_SANITIZER,
    DEATH_BY_LEAK,
    DEATH_BY_EXIT,
    DEATH_BY_THROW, /* which a runtime has caught */
    DEATH_BY_SUMMONS,
    DEATH_BY_REQUEST, /* Ctrl-C or SIGTERM, which reach the worker too */
};

struct thrown {
    enum { THROWN_CRASH, THROWN_STACK_OVERFLOW, THROWN_OUT_OF_MEMORY } kind;
    bool is_survived; /* the worker may go on to other cases */
    uint64_t type;    /* a hash, which tells two crashes at one place apart */
    char cause[2048];
};

struct death {
    _Atomic enum death_cause how;
    int signal;
    uintptr_t address; /* of a bad access */
    bool stack_overflowed;
    bool generator_recursed; /* most of that stack was in use at a draw */
    bool after_failure;      /* the case had failed already */
    struct thrown thrown;
    struct frames frames;
};

/* With this signal the supervisor asks one case for a sample of its stack. */
#define SUMMONS_SIGNAL SIGXCPU

struct summons {
    _Atomic uint64_t case_number; /* any other case ignores the signal */
    _Atomic bool is_final;        /* the worker ends after its answer */
    _Atomic unsigned answers;     /* the supervisor sets it to 0 to start afresh */
    struct frames frames;         /* what the samples have in common */
};

/* A sanitizer takes a tenth of a second over its report, and a worker can end before that. */
enum reporting { REPORT_ALL, REPORT_NEW, REPORT_NONE };
enum { REPORTS_REMEMBERED = 1024 };

struct watch {
    struct death *death;
    struct summons *summons;
    const _Atomic uint64_t *case_number;
    const struct record_state *record;
    enum reporting reporting;
    uint64_t *reported; /* hashes of stacks; it outlives the worker */
};

/* In a new worker: from now on its end is written down. */
void death_watch(struct watch watch);

/* Gives the cause, unless there is one already. Returns whether it did. */
bool death_claim(enum death_cause how);

/* A runtime gives the cause, with the stack as frames_name takes it. `thrown` may be NULL. */
void death_tell(enum death_cause how, const struct thrown *thrown, const char *frames);

/* No signal handler can see a runtime's stack. So one of its threads spends its life in this call,
 * and answers each summons with `sample`, which does for it what frames_sample does. */
_Noreturn void death_serve_summonses(void (*sample)(struct frames *frames, bool is_first));

/* How many errors the sanitizers have reported in this process, watched or not. */
size_t death_sanitizer_reports(void);

/* Ends the worker through the program's exit handlers, which write out a profile, say. */
_Noreturn void death_exit(void);

/* Whether this process is a child that the subject forked from the worker. */
bool death_is_stray(void);

#endif
