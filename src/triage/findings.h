/* A list of findings. A finding stands for one bug: all the failures that have one ID. */
#ifndef BEDIV_TRIAGE_FINDINGS_H
#define BEDIV_TRIAGE_FINDINGS_H

#include "triage/failure_id.h"

/* The files in a finding's folder. */
#define FINDING_ORIGINAL "original.case"
#define FINDING_SHRUNK "shrunk.case"
#define FINDING_FORMER "former-" /* and then a number and ".case" */
#define FINDING_REPORT "report.txt"
#define FINDING_INPUT "input"
#define FINDING_COPY "copy" /* a folder for the input, if a replay would change that */

struct moment {
    double seconds;
    uint64_t run; /* 0 for a saved case that failed before the search began */
};

struct finding {
    struct failure failure;        /* as the report has it */
    uint64_t count, earlier_count; /* the first includes the second, of earlier sessions */
    struct moment first;
    bool reproducible;
    char *folder; /* NULL if it is not saved */

    /* For triage.c. */
    struct text report;      /* if this session has written one */
    bool is_new;             /* it has been saved in this session */
    bool is_pending;         /* it waits to be confirmed and shrunk */
    bool is_postponed;       /* it waits for the time to be shrunk */
    struct choices original; /* until then */
};

/* The zero value is empty. */
struct findings {
    struct finding *items;
    size_t count;
};

void findings_free(struct findings *findings);

/* NULL if there is none. A pointer lasts until a finding is added. */
struct finding *findings_get(const struct findings *findings, const char *id);

/* Adds one that is not there yet, with a count of 1. Its folder is under `parent`, which may be
 * NULL. */
struct finding *findings_append(struct findings *findings, const char *id, const char *parent);

void finding_set_cause(struct finding *finding, struct view cause, struct view place);

/* The name of the case that a finding's folder has a report of. */
const char *finding_case_name(const char *folder);

#endif
