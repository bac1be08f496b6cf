/* What a worker can tell of its own end: the signal, the sanitizer or the call of exit, and the
 * stack. It is evidence only. A worker can end with no word, and the supervisor still has the case.
 */
#ifndef BEDIV_DEATH_H
#define BEDIV_DEATH_H

#include "case/record.h"

#include <signal.h>

enum { DEATH_MAX_FRAMES = 64, DEATH_MAX_OBJECTS = 8, DEATH_MAX_PATH = 1024 };

/* The supervisor sends this to have a case that it has condemned leave its stack. */
#define DEATH_SIGNAL SIGXCPU

enum death_cause {
    DEATH_UNTOLD,
    DEATH_BY_SIGNAL,
    DEATH_BY_SANITIZER,
    DEATH_BY_EXIT,
    DEATH_BY_REQUEST, /* Ctrl-C or SIGTERM, which reach the worker too */
};

struct death {
    _Atomic enum death_cause how;
    int signal;
    uintptr_t address; /* of a bad access */
    bool stack_overflowed;
    bool after_failure; /* the case had failed already */

    size_t depth;
    struct frame {
        uint64_t address; /* in its object's file */
        size_t object;    /* DEATH_MAX_OBJECTS if that is unknown */
    } frames[DEATH_MAX_FRAMES];
    char objects[DEATH_MAX_OBJECTS][DEATH_MAX_PATH];
};

/* Loads the unwinder, so that no worker has to do that in a signal handler. */
void death_prepare(void);

struct watch {
    struct death *death;
    const struct record_state *record;
    /* DEATH_SIGNAL ends the worker only while these are equal, so a case that finished just in time
     * harms no other. */
    const _Atomic uint64_t *condemned, *current;
    bool hurries; /* it ends before a sanitizer's report, which takes a tenth of a second */
};

/* In a new worker: from now on its end is written down. */
void death_watch(struct watch watch);

/* How many errors the sanitizers have reported in this process, watched or not. */
size_t death_sanitizer_reports(void);

/* Whether this process is a child that the subject forked from the worker. */
bool death_is_stray(void);

/* Adds a frame for an address of this process. */
void death_add_frame(struct death *death, uintptr_t address);

#endif
