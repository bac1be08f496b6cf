/* An attempt is one run of the property towards a file. It repeats an earlier run's decisions with
 * one change, guesses where those no longer fit, and leaves the case at the first draw after the
 * output has differed from the file. So the subject does not run. */
#ifndef BEDIV_INVERSION_ATTEMPT_H
#define BEDIV_INVERSION_ATTEMPT_H

#include "generators/grammar/table.h"
#include "inversion/documents.h"
#include "inversion/form.h"

struct change {
    const struct decision *decisions; /* of the earlier run, which may have none */
    size_t count;
    const struct mismatch *mismatch;

    size_t index;
    bool is_repair; /* or an option */
    size_t rank;
};

struct attempt {
    struct source source;
    struct output_watcher watcher;

    /* Set by the owner. The rest starts as zeros. */
    struct case_runner *runner;
    const struct input_form *form;
    struct view file;
    struct table guesses;

    /* What came of the last run. */
    enum attempt_outcome {
        OUTCOME_MISMATCH,
        OUTCOME_NO_CHANGE, /* the draw has no such answer, or had it already */
        OUTCOME_NEAR,      /* it differs from the file only in a final line end */
        OUTCOME_WHOLE,
    } outcome;
    struct mismatch mismatch;
    struct decision *decisions;
    size_t count, capacity;
    size_t repair_count; /* that the changed decision has */
    struct documents documents;
    size_t work; /* of all runs, in draws */

    struct change change;
    size_t cursor; /* among the earlier run's decisions */
    const bd_buf *output;
    size_t buffer_count, matched, silent_draws;
    uint64_t prefix;
};

/* The record then has its choices. */
void attempt_run(struct attempt *self, struct change change);
void attempt_free(struct attempt *self);

#endif
