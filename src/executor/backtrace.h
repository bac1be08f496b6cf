/* A stack as a worker records it: addresses in files, which the supervisor can look up after the
 * worker has gone. Nothing here allocates, so signal handlers can use it. */
#ifndef BEDIV_EXECUTOR_BACKTRACE_H
#define BEDIV_EXECUTOR_BACKTRACE_H

#include "base/base.h"

enum {
    BACKTRACE_MAX = 64,
    BACKTRACE_MAX_OBJECTS = 8,
    BACKTRACE_MAX_PATH = 1024,
    BACKTRACE_MAX_NAMED = 24 << 10
};

struct frame {
    uint64_t address; /* in its object's file */
    size_t object;    /* BACKTRACE_MAX_OBJECTS if that is unknown */
};

struct backtrace {
    size_t depth;
    struct frame items[BACKTRACE_MAX]; /* the innermost first */
    /* Samples of a running case saw the first frame anywhere from its address to this. */
    bool has_extent;
    struct frame extent;
    char objects[BACKTRACE_MAX_OBJECTS][BACKTRACE_MAX_PATH];

    /* A runtime names its frames itself, in place of all the above. Each is a line: the function, a
     * tab and the place. A tab before that marks a frame of the runtime's own library. */
    char named[BACKTRACE_MAX_NAMED];
};

/* Loads the unwinder, so that no worker has to do that in a signal handler. */
void backtrace_prepare(void);

/* Adds a frame for an address of this process. */
void backtrace_add(struct backtrace *frames, uintptr_t address);

/* Keeps as many of those lines as fit. */
void backtrace_name(struct backtrace *frames, const char *lines);

/* Records this thread's stack, from the frame that `from` returns to. */
void backtrace_take(struct backtrace *frames, const void *from, bool in_handler);

/* In a signal handler: keeps the part of the stack that all samples since the first have in common.
 * The calls that a loop makes come and go, so the innermost frame that stays holds the loop. */
void backtrace_sample(struct backtrace *frames, const void *from, bool is_first);

#endif
