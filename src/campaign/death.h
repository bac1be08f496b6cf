/* What a worker can tell of its own end: the signal, the sanitizer or the call of exit, and the
 * stack. It is evidence only. A worker can end with no word, and the supervisor still has the case.
 */
#ifndef BEDIV_DEATH_H
#define BEDIV_DEATH_H

#include "base/base.h"

#include <signal.h>

enum { DEATH_MAX_FRAMES = 64, DEATH_MAX_OBJECTS = 8, DEATH_MAX_PATH = 1024 };

/* The supervisor sends this to have a case that it has condemned leave its stack. */
#define DEATH_SIGNAL SIGXCPU

enum death_cause { DEATH_UNTOLD, DEATH_BY_SIGNAL, DEATH_BY_SANITIZER, DEATH_BY_EXIT };

struct death {
    _Atomic enum death_cause how;
    int signal;
    uintptr_t address; /* of a bad access */
    bool stack_overflowed;

    size_t depth;
    struct frame {
        uint64_t address; /* in its object's file */
        size_t object;    /* DEATH_MAX_OBJECTS if that is unknown */
    } frames[DEATH_MAX_FRAMES];
    char objects[DEATH_MAX_OBJECTS][DEATH_MAX_PATH];
};

/* Loads the unwinder, so that no worker has to do that in a signal handler. */
void death_prepare(void);

/* In a new worker: from now on its end is written to `death`. It ends on DEATH_SIGNAL only while
 * `*condemned` equals `*current`, so a case that finished just in time harms no other. */
void death_watch(struct death *death, const _Atomic uint64_t *condemned,
                 const _Atomic uint64_t *current);

/* Whether this process is a child that the subject forked from the worker. */
bool death_is_stray(void);

/* Adds a frame for an address of this process. */
void death_add_frame(struct death *death, uintptr_t address);

#endif
