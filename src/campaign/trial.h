/* A worker that runs single cases at the supervisor's request. It stays for the next request unless
 * the case fails. */
#ifndef BEDIV_TRIAL_H
#define BEDIV_TRIAL_H

#include "campaign/failure.h"
#include "shrink/proposal.h"

struct trial {
    struct settings settings; /* a copy, with a timeout of its own */
    struct worker worker;
    struct request *request; /* shared, as are the next three */
    void *script_room;
    struct standing *guide_room;
    struct bounds *bounds;

    /* Optional: what else the supervisor does while it waits. */
    void (*meanwhile)(void *context);
    void *context;
};

/* The trial must stay where it is from here on. */
void trial_init(struct trial *trial, struct shared *shared, const struct settings *settings,
                size_t capacity);

/* Has the next case run in a fresh process. One that explains keeps the notes and lets a sanitizer
 * print its report; otherwise it ends as soon as it has its stack. */
void trial_reset(struct trial *trial, double timeout, bool explains);

/* ENDING_DONE means that the case did not fail. */
enum ending trial_run(struct trial *trial, const struct proposal *proposal, struct error *error);

#endif
