/* A worker that runs single cases at the supervisor's request. It stays for the next request unless
 * the case fails. */
#ifndef BEDIV_EXECUTOR_RUNNER_H
#define BEDIV_EXECUTOR_RUNNER_H

#include "executor/failure.h"
#include "shrink/proposal.h"

struct runner {
    struct settings settings; /* a copy, with a timeout of its own */
    struct worker worker;
    struct request *request; /* shared, as are the next three */
    void *choices_room;
    struct standing *guide_room;
    struct bounds *bounds;

    /* Optional: what else the supervisor does while it waits. */
    void (*meanwhile)(void *context);
    void *context;
};

/* The trial must stay where it is from here on. */
void runner_init(struct runner *runner, struct shared *shared, const struct settings *settings,
                 size_t capacity);

/* Has the next case run in a fresh process. One that explains keeps the notes and lets a sanitizer
 * print its report; otherwise it ends as soon as it has its stack. */
void runner_reset(struct runner *runner, double timeout, bool explains);

/* EXIT_REASON_DONE means that the case did not fail. */
enum exit_reason runner_run(struct runner *runner, const struct proposal *proposal,
                            struct error *error);

#endif
