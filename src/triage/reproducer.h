/* Where a failing case is looked into: named, run again, and shrunk. */
#ifndef BEDIV_TRIAGE_REPRODUCER_H
#define BEDIV_TRIAGE_REPRODUCER_H

#include "executor/runner.h"
#include "shrink/shrink.h"

struct reproducer {
    const struct settings *settings;
    struct runner runner;
    double last_seconds; /* that reproducer_reproduce took */
    struct alias *aliases;
    size_t alias_count;

    /* Cases that showed another bug than the one that was being shrunk, one for each. They are the
     * caller's to take, and their scripts are freed as choices_duplicate's are. */
    struct other_failure {
        char id[FAILURE_ID_SIZE];
        struct choices choices;
    } * others;
    size_t other_count;
};

/* The lab must stay where it is from here on. */
void reproducer_init(struct reproducer *reproducer, struct shared *shared,
                     const struct settings *settings, size_t capacity);
void reproducer_free(struct reproducer *reproducer);

/* An edit has moved a known bug to another line. From now on it goes by its old ID, and whatever
 * comes to stand on its old line goes by the new one. */
void reproducer_add_alias(struct reproducer *reproducer, const char *old_id, const char *new_id);

/* failure_examine, under the aliases. */
struct failure reproducer_examine(const struct reproducer *reproducer, const struct worker *worker);

/* Runs a case in a fresh process, which `lab->trial.worker` then describes in full. */
enum exit_reason reproducer_reproduce(struct reproducer *reproducer, const struct choices *choices,
                                      struct error *error);

/* Whether it fails there with this ID. Samples may name one hang in two ways, so for a timeout any
 * timeout will do. */
bool reproducer_confirm(struct reproducer *reproducer, const struct choices *choices,
                        const struct failure *failure);

/* Shrinks a case that has just been confirmed, or that has timed out, within a budget. Returns
 * whether the result has been confirmed; otherwise there is none, and the original stands. */
bool reproducer_shrink(struct reproducer *reproducer, const struct choices *choices,
                       const struct failure *failure, double seconds, uint64_t runs,
                       struct shrunk *result);

#endif
