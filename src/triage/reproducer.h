/* Runs a failing case again in a worker of its own, to confirm it and to shrink it. The shrinker
 * itself runs in the supervisor, so a case that crashes costs it only a new worker. */
#ifndef BEDIV_TRIAGE_REPRODUCER_H
#define BEDIV_TRIAGE_REPRODUCER_H

#include "executor/runner.h"
#include "lineup/lineup.h"
#include "shrink/explain.h"
#include "triage/identities.h"

struct reproducer {
    const struct exec_settings *settings;
    struct runner runner;
    double last_seconds; /* that reproducer_run took */

    struct identities identities;
    struct lineup *lineup; /* shared */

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
                     const struct exec_settings *settings, size_t choices);
void reproducer_free(struct reproducer *self);

/* failure_examine, with the ID of the failure's finding. */
struct failure reproducer_examine(struct reproducer *self, const struct worker *worker);

/* Runs a case in a fresh process, which `runner.worker` then describes in full. */
enum exit_reason reproducer_run(struct reproducer *self, const struct choices *choices,
                                struct error *error);

/* The same for a saved case, which is lined up with the generator. It returns at the first try that
 * fails, and goes on with the next if it is called again with NULL. Once it returns
 * EXIT_REASON_DONE, `lineup->best` says how well the case fits. */
enum exit_reason reproducer_line_up(struct reproducer *self, const struct casefile *saved,
                                    struct error *error);

/* Whether it fails there with this ID. Samples may name one hang in two ways, so for a timeout any
 * timeout will do, and so it is for memory. */
bool reproducer_confirm(struct reproducer *self, const struct choices *choices,
                        const struct failure *failure);

/* Shrinks a case that has just been confirmed, or that has passed a limit, within a budget. Returns
 * whether the result has been confirmed; otherwise there is none, and the original stands. */
bool reproducer_shrink(struct reproducer *self, const struct choices *choices,
                       const struct failure *failure, double seconds, uint64_t runs,
                       struct shrunk *result);

/* Varies the case that has just been confirmed, for at most `seconds`. Returns whether it has free
 * regions, and has been confirmed once more. Otherwise `runner.worker` describes nothing. */
bool reproducer_explain(struct reproducer *self, const struct failure *failure, double seconds,
                        struct explanation *result);

#endif
