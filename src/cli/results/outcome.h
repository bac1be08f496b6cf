/* How each property of a command ended, for its closing lines and for the files that CI reads. */
#ifndef BEDIV_CLI_RESULTS_OUTCOME_H
#define BEDIV_CLI_RESULTS_OUTCOME_H

#include "base/terminal.h"
#include "campaign/snapshot.h"

struct outcome {
    char *harness; /* its path */
    char *property;
    char *place; /* of the property, or empty */
    enum status status;
    bool is_skipped; /* after another's failure, under --stop-on-failure */
    double seconds, runs;
    uint64_t seed;
    struct findings findings;  /* of this build, each with its history and its report */
    struct text failed_cases;  /* a line for each of the user's that has failed */
    struct text error, causes; /* under STATUS_ERROR: one line, and any more that there is to say */
};

/* The zero value has none. */
struct outcomes {
    struct outcome *items;
    size_t count;
    struct text warnings;
};

/* The pointer lasts until the next. */
struct outcome *outcomes_add(struct outcomes *outcomes, const char *harness, const char *property,
                             const char *place);

/* The snapshot may have only its settings. The error is read only with STATUS_ERROR. */
void outcomes_add_snapshot(struct outcomes *outcomes, const struct snapshot *snapshot,
                           enum status status, const struct error *error);
void outcomes_free(struct outcomes *outcomes);

/* The shortest end of its path that tells it from the other harnesses. */
const char *outcomes_name_harness(const struct outcomes *outcomes, const char *harness);

/* Copies each of `findings` to `copies`, with what `histories` has on it. */
void outcome_copy_findings(struct findings *copies, const struct findings *findings,
                           const struct findings *histories);

/* The first line of its cause, and its place. */
void outcome_format_cause(const struct terminal *terminal, const struct failure *failure,
                          struct text *out);

/* A paragraph on one of those copies. The property is optional. */
void outcome_format_finding(const struct terminal *terminal, const struct finding *finding,
                            const char *property, struct text *out);

#endif
