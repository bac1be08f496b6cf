/* Why a worker ended, read from what it left in shared memory; and for a failure its kind and its
 * cause. failure_id.h has its place, and its ID. */
#ifndef BEDIV_EXECUTOR_FAILURE_H
#define BEDIV_EXECUTOR_FAILURE_H

#include "executor/frameworks.h"
#include "executor/worker.h"

/* An executor's `exit_reason`, for any worker that tells of its end through its slot. */
enum exit_reason failure_exit_reason(const struct worker *worker, struct error *error);

/* For a case whose verdict is VERDICT_MISUSE. */
void failure_explain_misuse(const bd_case *c, struct error *error);

enum failure_kind {
    FAILURE_CHECK,
    FAILURE_CRASH,
    FAILURE_SANITIZER,
    FAILURE_STACK_OVERFLOW,
    FAILURE_TIMEOUT,
    FAILURE_OUT_OF_MEMORY,
    FAILURE_LEAK,
    FAILURE_EXIT,
    FAILURE_KIND_COUNT
};

enum failure_kind failure_kind_of(const struct worker *worker);
const char *failure_kind_name(enum failure_kind kind);

static inline bool failure_kind_is_past_limit(enum failure_kind kind)
{
    return kind == FAILURE_TIMEOUT || kind == FAILURE_OUT_OF_MEMORY;
}

/* The kind that an ID starts with, or else FAILURE_CRASH. */
enum failure_kind failure_kind_of_id(const char *id);

/* Appends what happened, in one line. */
void failure_cause(const struct worker *worker, struct text *out);

/* Whether this worker has the sanitizer or the limit that a failure with that cause needs. */
bool failure_would_show(const struct worker *worker, enum failure_kind kind, const char *cause);

/* Whether a SIGKILL that was not bediv's ended the worker. */
bool failure_was_sigkill(const struct worker *worker);

/* Whether the case may well be innocent: it was cut early, the worker was killed from outside, or
 * the memory may be that of earlier cases. */
bool failure_is_doubtful(const struct worker *worker);

/* After EXIT_REASON_INVALID: whether the case was still drawing, with no end in sight. */
bool failure_is_runaway(const struct worker *worker);

/* The test framework's assertion that ended the worker. Its message is empty if none did. */
struct assertion failure_assertion(const struct worker *worker);

#endif
