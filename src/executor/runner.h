/* Runs given cases in a worker, outside any search. There are two ways: one case at a time, as the
 * supervisor asks for it, or a whole list, which the worker goes through by itself. */
#ifndef BEDIV_EXECUTOR_RUNNER_H
#define BEDIV_EXECUTOR_RUNNER_H

#include "coverage/cmp_log.h"
#include "executor/worker.h"
#include "shrink/proposal.h"

/* ---- One at a time. The worker stays for the next request, unless the case fails. ---- */

struct runner {
    struct exec_settings settings; /* a copy, with a timeout of its own */
    struct worker worker;
    struct request *request; /* shared, as are the next four */
    void *choices_room;
    struct position *guide_room;
    struct bounds *bounds;
    struct cmp_log *cmp_log;
    struct stream stream; /* for variations */

    /* Optional: what else the supervisor does while it waits. */
    void (*while_waiting)(void *context);
    void *context;
};

/* The runner must stay where it is from here on. */
void runner_init(struct runner *runner, struct shared *shared, const struct exec_settings *settings,
                 size_t choices);

/* Has the next case run in a fresh process. With `explains`, that keeps the case's notes and lets a
 * sanitizer print its report. Without, it ends as soon as it has the failure's stack. */
void runner_reset(struct runner *runner, double timeout, bool explains);

/* EXIT_REASON_DONE means that the case did not fail. */
enum exit_reason runner_run(struct runner *runner, const struct proposal *proposal,
                            struct error *error);

/* Has a fresh process run a job, which may use any memory that the supervisor has now, and then end
 * as a search's worker does. The second's job is one case. */
enum exit_reason runner_run_job(struct runner *runner, void (*job)(void *), void *argument,
                                struct error *error);
enum exit_reason runner_run_alone(struct runner *runner, const struct proposal *proposal,
                                  struct error *error);

/* ---- A list ---- */

struct case_list {
    size_t count;
    void *context;

    /* In the worker: runs one item through worker_run_case, and returns whether to go on. */
    bool (*run)(void *context, size_t index);

    /* In the supervisor, when the worker has ended before the list has: returns whether a new one
     * should go on from the next item. If it is NULL, none does. */
    bool (*goes_on_after)(void *context, size_t index, enum exit_reason reason);
};

/* Returns EXIT_REASON_DONE once it is through the list, and otherwise why it is not. */
enum exit_reason runner_run_list(struct worker *worker, const struct case_list *list,
                                 struct error *error);

#endif
