/* A failure's place, its stack, and the ID by which the failures of one bug count as one finding.
 * An ID is the kind and eight digits, of which only the last four depend on any line's number. */
#ifndef BEDIV_TRIAGE_FAILURE_ID_H
#define BEDIV_TRIAGE_FAILURE_ID_H

#include "executor/failure.h"
#include "executor/stack.h"

enum { FAILURE_ID_SIZE = 32 };

struct failure {
    enum failure_kind kind;
    char id[FAILURE_ID_SIZE]; /* the kind and a hash: one bug has one ID */

    /* The ID by its place alone, where `id` also takes in a message or a block's allocation. */
    char plain_id[FAILURE_ID_SIZE];
    struct text cause;
    char *place; /* in the source, or empty */
    struct stack stack;

    /* Memory was past its limit too briefly for the stack, if there is one, to say where. */
    bool is_brief_peak;
};

struct failure failure_examine(const struct worker *worker);
void failure_free(struct failure *failure);

/* The timeout that a case is heading for, from the samples of its stack so far. */
struct failure failure_predict_timeout(const struct worker *worker);

/* Whether two IDs differ at most by a line number. */
bool failure_ids_differ_by_line(const char *one, const char *other);

#endif
