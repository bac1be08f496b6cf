/* Runs a failing case again in a worker of its own, to confirm it and to shrink it. The shrinker
 * itself runs in the supervisor, so a case that crashes costs it only a new worker. */
#ifndef BEDIV_TRIAGE_REPRODUCER_H
#define BEDIV_TRIAGE_REPRODUCER_H

#include "executor/failure.h"
#include "executor/runner.h"
#include "shrink/shrink.h"

struct reproducer {
    const struct exec_settings *settings;
    struct runner runner;
    double last_seconds; /* that reproducer_run took */

    struct alias *aliases;
    size_t alias_count;

    /* Cases that showed another bug than the one that was being shrunk, one for each. The caller
     * may take them, and then frees their choices. */
    struct other_failure {
        char id[FAILURE_ID_SIZE];
        struct choices choices;
    } * others;
    size_t other_count;
};

/* It must stay where it is from here on. */
void reproducer_init(struct reproducer *self, struct shared *shared,
                     const struct exec_settings *settings, size_t capacity);
void reproducer_free(struct reproducer *self);

/* An edit has moved a known bug to another line. From now on it goes by its old ID, and whatever
 * comes to stand on its old line goes by the new one. */
void reproducer_add_alias(struct reproducer *self, const char *old_id, const char *new_id);

/* failure_examine, under the aliases. */
struct failure reproducer_examine(const struct reproducer *self, const struct worker *worker);

/* Runs a case in a fresh process, which `runner.worker` then describes in full. */
enum exit_reason reproducer_run(struct reproducer *self, const struct choices *choices,
                                struct error *error);

/* Whether it fails there with this ID. Samples may name one hang in two ways, so for a timeout any
 * timeout will do. */
bool reproducer_confirm(struct reproducer *self, const struct choices *choices,
                        const struct failure *failure);

/* Shrinks a case that has just been confirmed, or that has timed out, within a budget. Returns
 * whether the result has been confirmed; otherwise there is none, and the original stands. */
bool reproducer_shrink(struct reproducer *self, const struct choices *choices,
                       const struct failure *failure, double seconds, uint64_t runs,
                       struct shrunk *result);

#endif
